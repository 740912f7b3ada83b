use clap::Args;
use flicker_domain::library::{EntryQuery, Listed};
use flicker_domain::lint::{Subject, Warning};
use flicker_domain::model::{Citation, File, Kind, RelPath, Selector};
use flicker_domain::sources::Sources;
use flicker_domain::{Error, Result, limits, text};

use crate::args::{LintFlags, word};
use crate::context::Context;
use crate::output::{Report, Table, cells};

#[derive(Args)]
pub(crate) struct Lint {
    /// A folder of skills, a file, or an entry; the whole library by default
    #[arg(value_name = "DIR|NAME")]
    subject: Option<String>,
    /// What a single file is
    #[arg(long, value_parser = word::<Kind>(), default_value = "rule")]
    kind: Kind,
    #[command(flatten)]
    flags: LintFlags,
}

/// Where some files are, as a prefix for their paths, and what is wrong with them.
type Linted = (String, Vec<Warning>);

impl Lint {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let linted = match self.subject.as_deref() {
            Some(path) if std::path::Path::new(path).exists() => self.on_disk(path, cx)?,
            name => self.in_library(name, cx).await?,
        };
        let warnings = linted.iter().flat_map(|(place, warnings)| warnings.iter().map(move |warning| (place, warning)));
        let rows: Vec<_> = warnings.map(|(place, warning)| cells![format!("{place}{}:{}", warning.file, warning.line), %warning.check, warning.message, warning.fix, %warning.file, warning.line]).collect();
        let found = if rows.is_empty() { "No warnings".to_owned() } else { text::count(rows.len(), "warning") };
        let table = Table::new("findings", &["at", "check", "message", "fix", "file", "line"], rows);
        let table = table.in_lines(|row| format!("{}: {} [{}]\n  fix: {}", row[0], row[2], row[1], row[3]));
        Ok(Report::new(format!("{found} in {}", text::count(linted.len(), "entry"))).listing(table))
    }

    fn on_disk(&self, path: &str, cx: &Context) -> Result<Vec<Linted>> {
        let fetched = cx.sources().open(&format!("path:{path}"))?;
        let Ok(folders) = fetched.skill_folders(None) else {
            let (name, bytes) = (fetched.name(None), fetched.file(None, limits::TEXT_BYTES)?);
            let mut warnings = self.check(self.kind, &[File::main(self.kind, bytes)], None, &[], cx)?;
            let file: RelPath = name.parse()?;
            warnings.iter_mut().for_each(|warning| warning.file.clone_from(&file));
            return Ok(vec![(path.strip_suffix(&name).unwrap_or_default().to_owned(), warnings)]);
        };
        if folders.is_empty() {
            return Err(Error::not_found(format!("{path} holds no SKILL.md"))
                .hint("name a skill's folder, a Markdown file or an entry"));
        }
        let top = path.trim_end_matches("SKILL.md").trim_end_matches('/');
        let each = |folder: Option<_>| {
            let (files, name) = (fetched.folder(folder.as_ref())?.files, fetched.name(folder.as_ref()));
            let warnings = self.check(Kind::Skill, &files, Some(&name), &[], cx)?;
            Ok((folder.map_or_else(|| format!("{top}/"), |folder| format!("{top}/{folder}/")), warnings))
        };
        folders.into_iter().map(each).collect()
    }

    async fn in_library(&self, name: Option<&str>, cx: &Context) -> Result<Vec<Linted>> {
        let library = cx.library().await?;
        let mut listed = library.all_entries(cx.owner(), &EntryQuery::default()).await?;
        if let Some(name) = name {
            let neither = |_| {
                Error::not_found(format!("{name} is neither a path nor an entry"))
                    .hint("run `flicker harness list --library`")
            };
            listed = vec![name.parse::<Selector>().map_err(neither)?.pick(listed, |item| &item.entry.id)?];
        }
        let mut linted = Vec::new();
        for Listed { entry, version } in listed {
            let files = library.files(cx.owner(), &version.content).await?;
            linted.push((
                format!("{}/", entry.id.key),
                self.check(entry.id.key.kind, &files, None, &version.citations, cx)?,
            ));
        }
        Ok(linted)
    }

    fn check(
        &self,
        kind: Kind,
        files: &[File],
        folder: Option<&str>,
        citations: &[Citation],
        cx: &Context,
    ) -> Result<Vec<Warning>> {
        let mut subject = Subject::new(kind, files, &cx.harnesses, flicker_adapters::now());
        (subject.folder, subject.citations) = (folder, citations);
        cx.checkout()?.lint(subject, &self.flags.lint_off)
    }
}
