use ledger_open_table::script::Metered;

#[global_allocator]
static ALLOCATOR: Metered<mimalloc::MiMalloc> = Metered(mimalloc::MiMalloc);

fn main() -> std::process::ExitCode {
    campaign_ledger::cli::run()
}
