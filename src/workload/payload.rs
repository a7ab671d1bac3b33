//! Encodes a record's id in its value, and decodes it again.

use super::OUTPUT;
use super::state::WorkloadState;
use crate::catalogue::Pattern;
use crate::context::Identity;
use crate::history::{RecordId, TopicId};

impl WorkloadState {
    pub fn encode_value(&self, topic: TopicId, record: RecordId) -> String {
        // The checksum ties the value to its id and its trial, so that any changed byte shows.
        let checksum = crc32c::crc32c_append(self.context.seed as u32, &record.to_be_bytes());
        let mut value = format!("record {record} {checksum:08x}");
        if self.setup.pattern == Pattern::Transform && topic == OUTPUT {
            value.make_ascii_uppercase();
        }
        value
    }

    pub fn identify_value(&self, topic: TopicId, value: &[u8]) -> Identity {
        let record = parse_first_number(value);
        let is_intact = record.is_some_and(|id| self.encode_value(topic, id).as_bytes() == value);
        Identity { record, corrupt: !is_intact }
    }
}

fn parse_first_number(bytes: &[u8]) -> Option<RecordId> {
    let digits = bytes.split(|byte| !byte.is_ascii_digit()).find(|run| !run.is_empty())?;
    str::from_utf8(digits).ok()?.parse().ok()
}
