//! The `casemill` program.

fn main() -> std::process::ExitCode {
    casemill::__main()
}
