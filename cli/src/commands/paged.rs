//! The flags and the summary of a listing that comes a page at a time.

use clap::Args;
use flicker_domain::library::Paging;
use flicker_domain::text;

use crate::context::Context;
use crate::output::Report;

#[derive(Args)]
pub(crate) struct Paged {
    /// How many to show, up to 1,000
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: u64,
    /// How many to skip
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: u64,
}

impl Paged {
    pub(super) fn paging(&self) -> Paging {
        Paging {
            offset: self.offset,
            limit: self.limit,
        }
    }

    /// Starts a report that says how many items are shown, and suggests `words` with the next
    /// offset if there are more.
    pub(super) fn report(
        &self,
        shown: usize,
        total: u64,
        noun: &str,
        words: &str,
        cx: &Context,
    ) -> Report {
        let all = text::count(total as usize, noun);
        let next = self.offset + shown as u64;
        let more = (next < total).then(|| cx.suggest(format_args!("{words} --offset {next}")));
        Report::new(if shown as u64 == total {
            all
        } else {
            format!("{shown} of {all}")
        })
        .fact("total", total)
        .then(more)
    }
}
