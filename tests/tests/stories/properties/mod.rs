//! Four promises, each as a property of generated repositories.

mod commands;
mod dry_runs;
mod nothing_hidden;
mod nothing_lost;
mod nothing_wider;
mod untidy;

use flicker_adapters::Environment;
use flicker_domain::checkout::{Checkout, ImportOptions, Imported};
use flicker_domain::library::Service;
use flicker_tests::{Sandbox, conformance};

use untidy::{Piece, Planted};

/// A generated repository, and an empty library.
struct Project {
    repo: Sandbox,
    planted: Vec<Planted>,
    checkout: Checkout,
    library: Service,
}

impl Project {
    async fn new(pieces: Vec<Piece>) -> Self {
        let (repo, harnesses) = (Sandbox::unbound(), flicker::harnesses());
        let planted = untidy::plant(&repo, pieces);
        let checkout = environment(&repo).checkout(&harnesses).unwrap();
        Self {
            repo,
            planted,
            checkout,
            library: conformance::new_library(&harnesses).await,
        }
    }

    async fn import_all(&self, dry_run: bool) -> Imported {
        self.checkout
            .import(&self.library, import_all_options(dry_run))
            .await
            .unwrap()
    }
}

fn environment(repo: &Sandbox) -> Environment {
    Environment::new(
        repo.root.clone(),
        [("HOME".into(), repo.home.display().to_string())],
    )
}

fn import_all_options(dry_run: bool) -> ImportOptions {
    let mut options = ImportOptions::default();
    options.all = true;
    options.dry_run = dry_run;
    options
}
