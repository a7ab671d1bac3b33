//! Runs the commands and the examples of docs/control-api.md.

use std::process::Command;

use crate::server::{Server, run_command};

const MANUAL: &str = include_str!("../../docs/control-api.md");

pub fn list_code_blocks(language: &str) -> Vec<&'static str> {
    let blocks = MANUAL.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
#[ignore = "needs curl, jq and kcat"]
fn each_shell_session_prints_what_the_manual_shows() {
    let sessions = list_code_blocks("console");
    assert_eq!(sessions.len(), 3);
    let setup = list_code_blocks("sh").into_iter().find(|it| it.contains("curl")).unwrap();
    let server = Server::start(&[]);
    for session in sessions {
        let (commands, expected): (Vec<_>, Vec<_>) =
            session.lines().partition(|line| line.starts_with("$ "));
        let commands: Vec<_> = commands.iter().map(|line| &line[2..]).collect();
        let mut shell = Command::new("bash");
        shell.args(["-eo", "pipefail", "-c", &format!("{setup}{}", commands.join("\n"))]);
        shell.env("BROKERS", &server.bootstrap).env("CONTROL", &server.url);
        let output = run_command(shell.env("no_proxy", "127.0.0.1"));
        assert_eq!(output.lines().collect::<Vec<_>>(), expected, "{session}");
    }
}
