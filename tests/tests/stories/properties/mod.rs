//! Checks four promises on generated repositories: about loss, dry runs, access and silence.

mod commands;
mod dry_runs;
mod nothing_hidden;
mod nothing_lost;
mod nothing_wider;
mod untidy;

use flicker_domain::checkout::{Checkout, ImportOptions, Imported};
use flicker_domain::library::Service;
use flicker_tests::{Sandbox, conformance};

use proptest::sample::select;
use proptest::strategy::Strategy;
use untidy::{Piece, Planted};

/// Where a project's config is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    FollowsLibrary,
    FollowsLock,
    /// It follows its lock, and imports into its own sources.
    InRepo,
}

fn projects() -> impl Strategy<Value = (Vec<Piece>, Mode)> {
    (
        untidy::pieces(),
        select(&[Mode::FollowsLibrary, Mode::FollowsLock, Mode::InRepo][..]),
    )
}

/// A generated repository, and an empty library.
struct Project {
    repo: Sandbox,
    planted: Vec<Planted>,
    checkout: Checkout,
    library: Service,
    mode: Mode,
}

impl Project {
    async fn new((pieces, mode): (Vec<Piece>, Mode)) -> Self {
        let (repo, harnesses) = (Sandbox::unbound(), flicker::harnesses());
        let planted = untidy::plant(&repo, pieces);
        if mode != Mode::FollowsLibrary {
            repo.write(
                "flicker.toml",
                format!("follow = \"lock\"\n{}", repo.read("flicker.toml")),
            );
        }
        let checkout = repo.environment().checkout(&harnesses).unwrap();
        Self {
            mode,
            repo,
            planted,
            checkout,
            library: conformance::new_library(&harnesses).await,
        }
    }

    fn import_all_options(&self, dry_run: bool) -> ImportOptions {
        let mut options = ImportOptions::default();
        options.all = true;
        options.in_repo = self.mode == Mode::InRepo;
        options.dry_run = dry_run;
        options
    }

    async fn import_all(&self, dry_run: bool) -> Imported {
        self.checkout
            .import(&self.library, self.import_all_options(dry_run))
            .await
            .unwrap()
    }
}
