//! JUnit XML: a suite for each service and configuration, and a case for each trial.

use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::matrix::Configuration;
use super::{Service, Trial, text};
use crate::checker::Conclusion;

pub(super) fn render(trials: &[Trial], never_ran: usize) -> Result<String, SerializeError> {
    let mut report = Report::new("ackaudit");
    for service in Service::group(trials) {
        let mut suite = TestSuite::new(&service.label);
        for (run, member) in service.iter_rows().flat_map(|row| row.0.iter().enumerate()) {
            let trial = &trials[member.index];
            suite.add_test_case(create_case(trial, &service.label, &trial.title(), run));
        }
        report.add_test_suite(suite);
    }
    for configuration in Configuration::group(trials) {
        let mut suite = TestSuite::new(&configuration.label);
        for cell in &configuration.cells {
            for (run, member) in cell.trials.iter().enumerate() {
                suite.add_test_case(create_case(
                    &trials[*member],
                    &cell.workload,
                    &cell.nemesis,
                    run,
                ));
            }
        }
        report.add_test_suite(suite);
    }
    if never_ran > 0 {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(format!("{} never ran", text::count(never_ran, "trial")));
        let mut suite = TestSuite::new("ackaudit");
        suite.add_test_case(TestCase::new("every trial ran", status));
        report.add_test_suite(suite);
    }
    report.to_string()
}

/// A broken promise is a failure, and a trial without a conclusion an error. `run` counts from 0.
fn create_case(trial: &Trial, class_name: &str, name: &str, run: usize) -> TestCase {
    let mut status = match trial.judgement.conclusion {
        Conclusion::Passed => TestCaseStatus::success(),
        Conclusion::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Conclusion::Inconclusive => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    if trial.judgement.conclusion != Conclusion::Passed {
        let examples = trial.examples(3).into_iter().map(|(it, words)| format!("{it}: {words}"));
        let diagnoses = trial.verdict.diagnoses.iter().map(|(guarantee, it)| {
            format!("{guarantee} ({}): {}\nfix: {}", it.cause, it.explanation, it.fix)
        });
        let rerun = trial.get_rerun().map(|rerun| format!("rerun: {}", text::public(rerun)));
        let examples = examples.map(|example| text::without_directories(&example));
        let lines: Vec<_> = diagnoses.chain(examples).chain(rerun).collect();
        let message = text::without_directories(&trial.complaints().join("; "));
        status.set_message(message).set_description(lines.join("\n"));
    }
    let suffix = if run == 0 { String::new() } else { format!(" (run {})", run + 1) };
    let mut case = TestCase::new(text::plain(name) + &suffix, status);
    case.set_classname(text::plain(class_name));
    case
}
