//! Syncs the project around the current folder, from whichever library its lock and this machine's
//! credentials name.

use flicker_adapters::{Environment, LibraryChoice};
use flicker_domain::checkout::SyncOptions;

#[tokio::main(flavor = "current_thread")]
async fn main() -> flicker_domain::Result<()> {
    let (environment, harnesses) = (Environment::current()?, flicker::harnesses());
    let checkout = environment.checkout(&harnesses)?;
    let mut choice = LibraryChoice::default();
    choice.library_id = checkout.library_id();
    let library = environment.connect(&harnesses, &choice).await?;

    let plan = checkout
        .sync(&*library, &SyncOptions::default())
        .await?
        .survey
        .plan;
    plan.steps
        .iter()
        .for_each(|step| println!("{} {}", step.drift, step.spot));
    plan.conflicts
        .iter()
        .for_each(|conflict| eprintln!("{conflict}"));
    library.close().await;
    Ok(())
}
