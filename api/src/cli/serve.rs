//! `serve`: opens the store, listens, and stops cleanly on SIGTERM or Ctrl-C.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use actix_web::HttpServer;
use actix_web::web::Data;
use clap::Args;
use ledger_store::{Ledger, Notice, Settings, Store};
use tracing_subscriber::EnvFilter;

use super::CliResult;
use crate::app::{App, start_workers};
use crate::demo::{self, DemoCampaign};
use crate::invitations::sign_in_link;
use crate::mail::MailFlags;
use crate::prelude::games;
use crate::server::server;
use crate::web::{BodyLimiter, Capacity, HttpState, StreamSlot, Streams, head_timeout, listen};
use crate::webhooks::AddressFilter;

/// How long requests in hand may take to finish after a signal to stop.
const STOP_SECONDS: u64 = 5;

#[derive(Args)]
#[command(
    after_help = "The admin token is LEDGER_ADMIN_TOKEN. Without it, the first start makes one in the data folder."
)]
pub struct Serve {
    /// The folder in which everything is kept.
    #[arg(long, env = "LEDGER_DATA", default_value = "./campaign-data", value_name = "DIR")]
    data: PathBuf,
    /// Keep the second copy in this folder, such as one on another disk. Left out, it is in the data folder.
    #[arg(long, env = "LEDGER_BACKUP_TO", value_name = "DIR")]
    backup_to: Option<PathBuf>,
    /// The address and port to listen on.
    #[arg(long, env = "LEDGER_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDR")]
    listen: String,
    /// Where players reach the service, such as https://ledger.example.org. Invitations then link to the console.
    #[arg(long, env = "LEDGER_PUBLIC_URL", value_name = "URL", value_parser = crate::invitations::public_url)]
    public_url: Option<String>,
    /// Add a public campaign in progress for each game, with an open dispute, and print links to them.
    #[arg(long, env = "LEDGER_DEMO", value_parser = clap::builder::BoolishValueParser::new())]
    demo: bool,
    /// Requests a second for each token, with bursts of ten times as many. 0 turns limiting off.
    #[arg(long, env = "LEDGER_RATE_LIMIT", default_value_t = 100, value_name = "N")]
    rate_limit: u32,
    /// How many live streams may be open at once. One token may have a quarter of them.
    #[arg(long, env = "LEDGER_MAX_STREAMS", default_value_t = Streams::DEFAULT_LIMIT, value_name = "N")]
    max_streams: usize,
    /// How many connections may be open at once; more wait their turn. Left out, 1,024 more than --max-streams.
    #[arg(long, env = "LEDGER_MAX_CONNECTIONS", value_name = "N")]
    max_connections: Option<usize>,
    /// How long to wait for a client that has stopped sending its request, or reading its answer.
    #[arg(long, env = "LEDGER_CLIENT_TIMEOUT", default_value_t = BodyLimiter::DEFAULT_TIMEOUT_SECONDS, value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    client_timeout: u64,
    /// How much of the record to keep in memory, for faster reading. Each MiB here costs up to four of real memory.
    #[arg(long, env = "LEDGER_CACHE_MIB", default_value_t = Settings::DEFAULT_CACHE_BYTES >> 20, value_name = "MIB")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 20))]
    cache_mib: u64,
    /// Private addresses or networks that webhooks may post to, such as 127.0.0.1,192.168.1.0/24.
    #[arg(long, env = "LEDGER_WEBHOOK_ALLOW", value_name = "NETWORKS", value_parser = AddressFilter::allowing)]
    webhook_allow: Option<AddressFilter>,
    /// What to log: error, warn, info or debug. The log goes to standard error, as JSON unless that is a terminal.
    #[arg(long, env = "LEDGER_LOG", default_value = "info", value_name = "LEVEL")]
    log: tracing::Level,
    #[command(flatten)]
    mail: MailFlags,
}

impl Serve {
    pub fn run(self) -> CliResult {
        start_logging(self.log);
        let mail = self.mail.read()?;
        let capacity = Capacity::claim(self.max_connections, self.max_streams)?;
        let (workers, client_timeout) = (capacity.workers(), Duration::from_secs(self.client_timeout));

        let given_token = std::env::var("LEDGER_ADMIN_TOKEN").unwrap_or_default();
        let given_token = Some(given_token.trim().to_owned()).filter(|token| !token.is_empty());
        let (backup_to, cache_bytes, admin_token) = (self.backup_to, self.cache_mib << 20, given_token.clone());
        let store =
            Store::open(Settings { backup_to, cache_bytes, admin_token, ..Settings::new(&self.data, games()) })?;
        let listener = listen(&self.listen, client_timeout).map_err(|error| {
            format!("cannot listen on {}: {error}; choose another with --listen, such as 127.0.0.1:8081", self.listen)
        })?;
        let mut app = App::new(store, mail.address.clone(), self.webhook_allow.unwrap_or_default())?;
        app.mailer.public_url = self.public_url;
        app.mailer.start(mail)?;
        let (ledger, app, streams) = (app.ledger.clone(), Data::new(app), Streams::new(capacity.streams));
        let state = Data::new(HttpState::new(self.rate_limit, streams.clone(), BodyLimiter::new(client_timeout)));
        start_workers(&app)?;

        let served = actix_web::rt::System::new().block_on(async {
            let address = listener.local_addr()?;
            let demo = if self.demo { demo::prepare(&app).await.map_err(std::io::Error::other)? } else { Vec::new() };
            let running = HttpServer::new(move || server(app.clone(), state.clone()))
                .on_connect(|_, connection| _ = connection.insert(StreamSlot::default()))
                .workers(workers.count)
                .max_connections(workers.connections_each)
                .worker_max_blocking_threads(workers.blocking_threads_each)
                .client_request_timeout(head_timeout(client_timeout))
                .shutdown_timeout(STOP_SECONDS)
                .shutdown_signal(streams.clone().end_after(stop_signal()?))
                .listen(listener)?
                .run();
            greet(address, &ledger, given_token, &demo);
            tokio::select! {
                served = running => served,
                () = streams.only_stalled_left() => Ok(()),
            }
        });
        ledger.close();
        tracing::info!("stopped; everything acknowledged is on disk");
        Ok(served?)
    }
}

/// Listens from the moment it is called, so that no signal is missed.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

fn start_logging(level: tracing::Level) {
    // Libraries may log what a request held, so they are heard only when they warn.
    let filter =
        EnvFilter::new(format!("{},campaign_ledger={level},ledger_store={level}", level.min(tracing::Level::WARN)));
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).with_target(false);
    if std::io::stderr().is_terminal() { logger.init() } else { logger.json().flatten_event(true).init() }
}

/// The admin's link is shown only on a terminal, so that the token reaches no log.
fn greet(address: SocketAddr, ledger: &Ledger, given_token: Option<String>, demo: &[DemoCampaign]) {
    let (base, path) = (format!("http://{address}"), ledger.admin_token_path());
    let kept = if given_token.is_some() { "LEDGER_ADMIN_TOKEN".into() } else { format!("kept in {}", path.display()) };
    let token = given_token.or_else(|| std::fs::read_to_string(&path).ok()).filter(|_| std::io::stdout().is_terminal());
    let sign_in =
        token.map_or_else(|| format!("{base}/join, with the admin token"), |token| sign_in_link(&base, token.trim()));
    println!("Campaign Ledger is serving at {base}");
    println!("  Sign in      {sign_in}");
    println!("  Admin token  {kept}");
    println!("  API          {base}/docs");
    println!("  Data         {}", ledger.data_folder().display());
    let replica = ledger.replica_status();
    println!("  Second copy  {}", replica.folder.map_or("none".into(), |folder| folder.display().to_string()));
    replica.trouble.iter().for_each(|trouble| println!("Trouble: {trouble}"));
    let notices = ledger.notices();
    notices.iter().for_each(|Notice { at, text }| println!("Notice, {at}: {text}"));
    if !notices.is_empty() {
        println!("Notices are repeated until the admin dismisses them on the console's front page.");
    }
    for DemoCampaign { name, links } in demo {
        println!("{name}");
        links.iter().for_each(|(what, token)| println!("  {what:13}{}", sign_in_link(&base, token)));
        if links.is_empty() {
            println!("  Its links are those of the first start: nobody can make new ones.");
        }
    }
    println!("Open a link in your browser to begin. Ctrl-C stops the service.");
}
