fn main() -> std::process::ExitCode {
    campaign_ledger::cli::run()
}
