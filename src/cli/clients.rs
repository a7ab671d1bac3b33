//! The options that choose client libraries.

use anyhow::{Result, anyhow};

use super::bad_input;
use crate::catalogue::ClientName;
use crate::client::{self, Library, find_bundled_adapter};
use crate::history::redact_command;
use crate::report::text::shell_word;

#[derive(clap::Args)]
pub struct ClientOptions {
    /// The client library to run; `run` takes several, which share each fault [default: librdkafka]
    #[arg(long, value_enum)]
    client: Vec<ClientName>,
    /// The library's release, for a --client other than librdkafka and java [default: a pinned one]
    #[arg(long, value_name = "VERSION", requires = "client")]
    client_version: Option<String>,
    /// Run the client library behind this shell command, which speaks the adapter protocol
    #[arg(long, value_name = "COMMAND", conflicts_with = "client")]
    adapter: Option<String>,
    /// The kafka-clients jar and its dependencies, or a directory of them, for the Java client
    #[arg(long, value_name = "JARS", env = "ACKAUDIT_CLASSPATH")]
    pub classpath: Option<String>,
}

impl ClientOptions {
    pub fn has_selection(&self) -> bool {
        !self.client.is_empty() || self.adapter.is_some()
    }

    /// Returns the choice of a command that runs either librdkafka or the Java client.
    pub fn get_primary_client(&self) -> Result<Option<ClientName>> {
        match (&self.client[..], self.adapter.as_ref().or(self.client_version.as_ref())) {
            ([], None) => Ok(None),
            ([client], None) if client.is_primary() => Ok(Some(*client)),
            _ => Err(bad_input(anyhow!("this command takes one --client: librdkafka or java"))),
        }
    }

    /// Builds and starts each chosen library once.
    pub fn load_libraries(&self) -> Result<Vec<Library>> {
        if let Some(command) = &self.adapter {
            return Ok(vec![Library::from_command(command)?]);
        }
        let mut clients = self.client.clone();
        clients.sort();
        clients.dedup();
        if self.client_version.is_some() && !matches!(clients[..], [only] if !only.is_primary()) {
            return Err(bad_input(anyhow!(
                "--client-version needs exactly one --client. librdkafka is linked into ackaudit, \
                 and --classpath chooses the Java client's release"
            )));
        }
        if clients.is_empty() {
            clients.push(ClientName::Librdkafka);
        }
        clients.into_iter().map(|client| self.load_library(client)).collect()
    }

    pub fn load_library(&self, client: ClientName) -> Result<Library> {
        let library = match (client, find_bundled_adapter(client)) {
            (_, Some(bundled)) => bundled.launch(self.client_version.as_deref()).map(Library::from),
            (ClientName::Librdkafka, _) => Ok(Library::Librdkafka),
            (ClientName::Java, _) => Library::java(self.classpath.as_deref().unwrap_or_default()),
            _ => Err(anyhow!("give the adapter's command with --adapter, and no --client")),
        };
        // An adapter that fails after its build gives no conclusion, as one that fails later does.
        library.map_err(|error| match error.is::<client::Error>() && !client.is_primary() {
            true => error,
            false => bad_input(error),
        })
    }

    /// Returns the options that choose `client` again, each after a space.
    pub fn format_options(&self, client: ClientName) -> String {
        match (client, &self.adapter, &self.client_version) {
            (ClientName::Librdkafka, ..) => String::new(),
            (_, Some(command), _) => format!(" --adapter {}", shell_word(&redact_command(command))),
            (_, _, Some(version)) => {
                format!(" --client {} --client-version {}", client.get_name(), shell_word(version))
            }
            _ => format!(" --client {}", client.get_name()),
        }
    }
}
