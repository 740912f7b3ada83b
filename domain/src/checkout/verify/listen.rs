//! Finding each entry in a request.

use std::collections::BTreeSet;

use super::{Arrival, Delivery, Verdict, Verified};
use crate::checkout::{Checkout, Survey};
use crate::content::agent::Agent;
use crate::harness::{Harness, Heard};
use crate::model::{Kind, Row};
use crate::projection::{self, Effective, Holder, personal_name};
use crate::{Result, limits, text};

/// How an entry arrived, and the bytes that it took.
type Sighting = (Arrival, usize);

struct Listener<'a> {
    survey: &'a Survey,
    heard: &'a Heard,
    /// The request, one trimmed line after another.
    lines: String,
    /// The rules that should arrive, in the same form.
    expected: String,
}

impl Checkout {
    pub(super) fn listen(
        &self,
        survey: &Survey,
        harness: &Harness,
        heard: &Heard,
        verified: &mut Verified,
    ) -> Result<()> {
        let inputs = &survey.inputs;
        let effective = Effective::new(inputs.snapshot.rows(), &self.harnesses, inputs.surface);
        let rules = effective
            .of_kind(harness.id(), Kind::Rule)
            .map(|row| Ok(lines(projection::part(&row.version, &inputs.blobs)?.text)));
        let listener = Listener { survey, heard, lines: lines(&heard.text), expected: rules.collect::<Result<_>>()? };
        let mut bytes = 0;
        for row in effective.of(harness.id()) {
            let gap = projection::why_unprojected(&survey.gaps, row.key(), harness.id());
            let (arrival, size) = if gap.is_some() { (Arrival::Unprojected, 0) } else { listener.find(row)? };
            let cap = harness.declaration().listing.map_or(usize::MAX, |listing| listing.description_chars);
            let (arrival, detail, fails) = match (arrival, row.key().kind) {
                (Arrival::Unprojected, _) => (arrival, gap.unwrap_or_default().to_owned(), false),
                (Arrival::Missing, Kind::Skill) if self.asks_to_be_unlisted(survey, harness, row) => {
                    (Arrival::Unlisted, String::new(), false)
                }
                (Arrival::Missing, Kind::Mcp) => {
                    (arrival, "run `flicker harness doctor --probe` to see whether it starts".into(), true)
                }
                (Arrival::CutShort, Kind::Skill)
                    if row.version.content.description.chars().count() > cap && size + 16 >= cap =>
                {
                    (arrival, format!("the harness sends at most {cap} characters of a description"), false)
                }
                _ => (arrival, String::new(), matches!(arrival, Arrival::Missing | Arrival::CutShort)),
            };
            bytes += size;
            verified.deliveries.push(Delivery { key: row.key().clone(), arrival, detail, fails });
        }

        // A committed rule that one person replaces still arrives, with a notice that says so.
        let org = Effective::new(inputs.snapshot.org.rows().iter(), &self.harnesses, inputs.surface);
        let mut leaked = BTreeSet::new();
        for row in self.harnesses.iter().flat_map(|other| effective.of(other.id()).chain(org.of(other.id()))) {
            let (key, own) = (row.key(), effective.get(harness.id(), row.key()));
            let is_leak = match key.kind {
                Kind::Skill if own.is_some_and(|own| listener.is_renamed(own)) => {
                    !listener.is_renamed(row) && listener.find(row)?.0 != Arrival::Missing
                }
                _ if own.is_some() => false,
                Kind::Rule => {
                    org.get(harness.id(), key).is_none()
                        && listener.rule_counts(row)?.is_some_and(|(found, expected)| found > expected)
                }
                _ => listener.find(row)?.0 != Arrival::Missing,
            };
            if is_leak && leaked.insert(key) {
                let detail = "it is meant for another harness, or is switched off".into();
                verified.deliveries.push(Delivery { key: key.clone(), arrival: Arrival::Leaked, detail, fails: false });
            }
        }
        verified.tokens = text::tokens(bytes);
        verified.verdict =
            if verified.deliveries.iter().any(|delivery| delivery.fails) { Verdict::Failed } else { Verdict::Passed };
        Ok(())
    }

    fn asks_to_be_unlisted(&self, survey: &Survey, harness: &Harness, row: &Row) -> bool {
        if projection::is_unlisted(row, &survey.inputs.blobs) {
            return true;
        }
        let Some((file, switch)) = harness.declaration().unlisted_by else { return false };
        let own = survey
            .recorded()
            .filter(|written| written.holder.entry() == Some(row.key()) && written.spot.place.as_str().ends_with(file));
        let mut texts = own.filter_map(|written| self.read_text(&written.spot.place, limits::SKILL_MAIN_BYTES).ok()?);
        texts.any(|text| text.lines().any(|line| line.trim() == switch))
    }
}

impl Listener<'_> {
    fn find(&self, row: &Row) -> Result<Sighting> {
        let (name, description) = (row.key().name.as_str(), words(&row.version.content.description));
        let found = |size: Option<usize>| size.map_or((Arrival::Missing, 0), |size| (Arrival::Delivered, size));
        Ok(match row.key().kind {
            Kind::Rule => self.find_rule(row)?,
            Kind::Skill => self.find_skill(row, &description),
            Kind::Mcp => found(
                self.heard
                    .server_bytes(name)
                    .or_else(|| self.heard.server_bytes(personal_name(&row.key().name).as_str())),
            ),
            Kind::Agent => {
                let agent = Agent::parse(self.survey.inputs.blobs.main_text(Kind::Agent, &row.version.content)?)?;
                let (name, request) = (agent.shown_name(&row.key().name), words(&self.heard.text));
                let listed = request.match_indices(name).any(|(at, _)| {
                    let start = text::excerpt(&description, 40);
                    request[at + name.len()..]
                        .trim_start_matches([':', ' ', '{'])
                        .starts_with(start.trim_end_matches('…'))
                });
                found(listed.then_some(name.len() + description.len()))
            }
        })
    }

    fn find_rule(&self, row: &Row) -> Result<Sighting> {
        let passages = self.passages(row)?;
        let arrived: usize = passages.iter().filter(|passage| count(&self.lines, passage) > 0).map(String::len).sum();
        if passages.iter().all(|passage| count(&self.lines, passage) > 0) {
            let repeated = self.rule_counts(row)?.is_some_and(|(found, expected)| found > expected);
            return Ok((if repeated { Arrival::Duplicated } else { Arrival::Delivered }, arrived));
        }
        let first = passages.first().and_then(|passage| passage.lines().nth(1)).unwrap_or_default();
        let began = self.lines.contains(&format!("\n{}", &first[..first.floor_char_boundary(80)]));
        Ok((if began { Arrival::CutShort } else { Arrival::Missing }, arrived))
    }

    /// How often the rule's longest passage is in the request, and in the rules that should be.
    fn rule_counts(&self, row: &Row) -> Result<Option<(usize, usize)>> {
        Ok(self
            .passages(row)?
            .iter()
            .max_by_key(|passage| passage.len())
            .map(|passage| (count(&self.lines, passage), count(&self.expected, passage))))
    }

    /// The rule's lines, in runs between the comments that the harness takes out.
    fn passages(&self, row: &Row) -> Result<Vec<String>> {
        let mut passages = vec![String::new()];
        let mut in_comment = false;
        for line in lines(projection::part(&row.version, &self.survey.inputs.blobs)?.text).lines().skip(1) {
            in_comment |= self.heard.strips_comments && line.starts_with("<!--");
            match passages.last_mut() {
                Some(passage) if !in_comment => passage.extend(["\n", line]),
                _ => passages.push(String::new()),
            }
            in_comment &= !line.contains("-->");
        }
        passages.retain(|passage| !passage.is_empty());
        Ok(passages)
    }

    fn find_skill(&self, row: &Row, description: &str) -> Sighting {
        let name = if self.is_renamed(row) { personal_name(&row.key().name) } else { row.key().name.clone() };
        let declared = row.version.content.declared_name.as_deref().filter(|_| !self.is_renamed(row));
        let listed = self.heard.skills.iter().filter(|(listed, _)| name == **listed || declared == Some(listed));
        let sent: Vec<String> = listed.map(|(_, sent)| words(sent)).collect();
        let size = sent.iter().map(|sent| name.as_str().len() + sent.len()).sum();
        let is_start = |sent: &String| description.starts_with(sent.trim_end_matches(['…', '.']));
        match sent.iter().any(|sent| sent.starts_with(description)) {
            true if sent.len() > 1 => (Arrival::Duplicated, size),
            true => (Arrival::Delivered, size),
            false if sent.iter().any(is_start) => (Arrival::CutShort, size),
            false => (Arrival::Missing, 0),
        }
    }

    /// Whether the row is a person's skill, written beside the committed one that it beats.
    fn is_renamed(&self, row: &Row) -> bool {
        let main = format!("/{}/{}", personal_name(&row.key().name), Kind::Skill.main_file());
        let is_its = |written: &crate::record::Written| {
            written.holder == Holder::Entry(row.key().clone()) && written.spot.place.as_str().ends_with(&main)
        };
        row.assignment.owner == crate::model::Owner::Personal && self.survey.recorded().any(is_its)
    }
}

/// Each line that holds something, trimmed, with a line break before it.
fn lines(text: &str) -> String {
    // A copy of a rule in another folder has its imports start by going up to the project's root.
    let mut text = text.to_owned();
    while text.contains("@../") {
        text = text.replace("@../", "@");
    }
    text.trim_start_matches(text::BOM)
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .flat_map(|line| ["\n", line])
        .collect()
}

fn words(text: &str) -> String {
    text::join(text.split_whitespace(), " ")
}

/// A passage ends with its line, or where the harness closes a tag.
fn count(lines: &str, passage: &str) -> usize {
    let ends = |at: usize| matches!(lines.as_bytes().get(at + passage.len()), None | Some(b'\n' | b'<'));
    memchr::memmem::find_iter(lines.as_bytes(), passage).filter(|at| ends(*at)).count()
}
