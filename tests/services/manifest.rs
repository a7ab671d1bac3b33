//! Reads manifest.toml.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub defective: Vec<DefectiveService>,
    pub correct: Vec<CorrectService>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DefectiveService {
    pub file: String,
    pub nemesis: String,
    pub guarantee: String,
    #[serde(default)]
    pub gate: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CorrectService {
    pub file: String,
    pub guarantee: String,
}

impl Manifest {
    pub fn load() -> Self {
        toml::from_str(include_str!("manifest.toml")).unwrap()
    }

    pub fn get_defective(&self, file_suffix: &str) -> &DefectiveService {
        self.defective.iter().find(|it| it.file.ends_with(file_suffix)).expect(file_suffix)
    }

    pub fn get_correct(&self, file_suffix: &str) -> &CorrectService {
        self.correct.iter().find(|it| it.file.ends_with(file_suffix)).expect(file_suffix)
    }
}
