fn main() -> std::process::ExitCode {
    ackaudit::cli::main()
}
