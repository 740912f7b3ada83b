//! The form that makes, changes and removes an assignment.

use flicker_domain::library::{
    Assign, Audience, Carried, Change, Expectation, ListedPlacement, Outline, Placement, Subject,
};
use flicker_domain::model::{Name, Owner, Target, Terms};
use flicker_domain::{Error, ErrorKind, Result, text};

use super::links::{assignments_path, link, project_path};
use super::page::{Done, Page};

const LISTED_PROJECTS: usize = 100;

pub(super) struct AssignForm {
    pub(super) owner: Owner,
    /// Whether it is for one project, and so does not ask where.
    pub(super) is_fixed: bool,
    pub(super) suggestions: Vec<String>,
    /// Each audience, and its label with how many projects it reaches.
    pub(super) places: Vec<(String, String)>,
    pub(super) has_more_projects: bool,
}

impl AssignForm {
    /// If a link names an entry that is assigned there already, the form shows its terms.
    pub(super) async fn load(
        page: &mut Page,
        owner: Owner,
        project: Option<&Name>,
    ) -> Result<Self> {
        let outline = page.outline().await?;
        if !page.is_form
            && !page.typed.contains_key("was")
            && let Ok(asked) = placement_of(|name| page.field(name), project)
            && let Some(now) = page.service().placement_like(owner, &asked).await?
        {
            let fields = fields_of(&now).into_iter();
            page.typed
                .extend(fields.map(|(name, value)| (name.to_owned(), value)));
            page.typed.insert("was".into(), encode(&now));
        }
        let packs = outline
            .packs
            .keys()
            .take(LISTED_PROJECTS)
            .map(|pack| format!("pack/{pack}"));
        let entries = outline.first_entries.iter().map(ToString::to_string);
        Ok(Self {
            owner,
            is_fixed: project.is_some(),
            suggestions: packs.chain(entries).collect(),
            places: places(page, owner, &outline),
            has_more_projects: outline.projects.len() > LISTED_PROJECTS,
        })
    }

    /// Whether to offer what only a manager may do for the org.
    pub(super) fn is_managed(&self, page: &Page) -> bool {
        self.owner == Owner::Org && page.caller().is_manager()
    }
}

/// The audiences that the visitor may assign to.
fn places(page: &Page, owner: Owner, outline: &Outline) -> Vec<(String, String)> {
    let is_manager = page.caller().is_manager();
    let mut audiences = Vec::new();
    if owner == Owner::Personal || is_manager {
        audiences.push(Audience::Everywhere);
    }
    if owner == Owner::Org && is_manager {
        audiences.extend(outline.groups.keys().cloned().map(Audience::Group));
    }
    let projects = outline.projects.iter().take(LISTED_PROJECTS);
    audiences.extend(projects.map(|project| Audience::Project(project.name.clone())));
    if let Ok(asked @ Audience::Project(_)) = page.field("where").parse()
        && !audiences.contains(&asked)
    {
        audiences.push(asked);
    }
    let labelled = |audience: Audience| {
        let size = text::count(outline.size_of(&audience), "project");
        let label = match (&audience, owner) {
            (Audience::Project(project), _) => format!("Project {project}"),
            (Audience::Group(group), _) => format!("Group {group} ({size})"),
            (_, Owner::Org) => format!("Org-wide ({size})"),
            (_, Owner::Personal) => "All my projects".to_owned(),
        };
        (audience.to_string(), label)
    };
    audiences.into_iter().map(labelled).collect()
}

pub(super) async fn act(page: &mut Page, owner: Owner, project: Option<&Name>) -> Result<Done> {
    let seen = decode(page.field("was"))?;
    let (seen, new) = match (page.is("do", "unassign"), seen) {
        (true, Some(seen)) => {
            let remove = vec![Change::Unassign(seen.unassign())];
            let expected = [Expectation::Placed(seen)];
            return Ok(Done::notice(
                page.service().apply_if(owner, &expected, remove).await?,
            ));
        }
        (_, seen) => (seen, typed_placement(page, owner, project).await?),
    };
    if page.is("do", "unassign") {
        return page
            .apply(owner, vec![Change::Unassign(new.unassign())])
            .await;
    }
    let assign = assign_of(page, &new)?;
    let is_copy_of_pack = matches!(assign.subject, Subject::Pack(..)) && !assign.live;
    if is_copy_of_pack || !page.typed.contains_key("was") {
        return page.apply(owner, vec![Change::Assign(assign)]).await;
    }
    let old = seen.filter(|seen| page.is("editing", "on") || seen.is_in_place_of(&new));
    match page.service().place(owner, old.clone(), &new, assign).await {
        Ok(applied) => Ok(Done::notice(applied)),
        Err(error) if error.kind == ErrorKind::Conflict => {
            // The refusal tells the person what there is now, so their next try goes by that.
            let now = page
                .service()
                .placement_like(owner, old.as_ref().unwrap_or(&new))
                .await?;
            let hint = match &now {
                _ if now == old => "change or remove that one instead",
                Some(_) => "send the form again to replace its terms with yours",
                None => "send the form again to assign it anew",
            };
            page.typed
                .insert("was".into(), now.as_ref().map(encode).unwrap_or_default());
            Err(error.hint(hint))
        }
        Err(error) => Err(error),
    }
}

/// Like [`placement_of`], for what a person may type: a bare name, or a pack in another case.
async fn typed_placement(page: &Page, owner: Owner, project: Option<&Name>) -> Result<Placement> {
    let typed = page.field("entry").trim();
    let carried = match typed.strip_prefix("pack/") {
        Some(pack) => match page.outline().await?.pack_named(pack) {
            Some(known) => format!("pack/{known}"),
            None => typed.to_owned(),
        },
        None => match page.library().history(owner, &typed.parse()?).await {
            Ok(history) => history.entry.id.key.to_string(),
            Err(error) => match page.outline().await?.pack_named(typed) {
                Some(pack) => return Err(error.hint(format!("for the pack, type `pack/{pack}`"))),
                None => return Err(error),
            },
        },
    };
    placement_of(
        |name| {
            if name == "entry" {
                &carried
            } else {
                page.field(name)
            }
        },
        project,
    )
}

fn assign_of(page: &Page, new: &Placement) -> Result<Assign> {
    let mut assign = new.assign();
    assign.by = page.optional("by")?;
    let is_live = page.is("live", "on") || page.is("editing", "on");
    if let Subject::Pack(_, profile) = &mut assign.subject {
        *profile = page.optional("profile")?;
        assign.live = is_live;
        // With no terms chosen, the entries of the pack that are assigned already keep theirs.
        assign
            .terms
            .take_if(|terms| !is_live && *terms == Terms::default());
    }
    Ok(assign)
}

fn placement_of<'a>(field: impl Fn(&str) -> &'a str, project: Option<&Name>) -> Result<Placement> {
    let filled = |name: &str| Some(field(name).trim()).filter(|value| !value.is_empty());
    let audience = match (project, filled("project"), filled("where")) {
        (Some(project), ..) => Audience::Project(project.clone()),
        (_, Some(project), _) => Audience::Project(project.parse()?),
        (.., Some(audience)) => audience.parse()?,
        _ => Audience::Everywhere,
    };
    let target = Target {
        harness: filled("harness").map(str::parse).transpose()?,
        surface: filled("surface")
            .map(|word| flicker_domain::parse_word("surface", word))
            .transpose()?,
    };
    let pin = filled("pin")
        .map(|pin| pin.trim_start_matches('v').parse())
        .transpose();
    let terms = Terms {
        pin: pin.map_err(|_| Error::invalid("a pin is the number of a version"))?,
        enforced: field("enforced") == "on",
        off: field("off") == "on",
    };
    Ok(Placement::new(
        audience,
        field("entry").parse()?,
        target,
        terms,
    ))
}

fn fields_of(placement: &Placement) -> Vec<(&'static str, String)> {
    let Placement { target, terms, .. } = placement;
    let ticked = |is_on: bool| is_on.then(|| "on".to_owned());
    let fields = [
        ("entry", Some(placement.carried.to_string())),
        ("where", Some(placement.audience.to_string())),
        ("harness", target.harness.as_ref().map(Name::to_string)),
        ("surface", target.surface.map(|surface| surface.to_string())),
        ("pin", terms.pin.map(|pin| pin.to_string())),
        ("enforced", ticked(terms.enforced)),
        ("off", ticked(terms.off)),
        (
            "live",
            ticked(matches!(placement.carried, Carried::Pack(_))),
        ),
    ];
    let filled = fields
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)));
    filled.collect()
}

/// An assignment as one field, by which a form says what the person saw.
pub(super) fn encode(placement: &Placement) -> String {
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.extend_pairs(fields_of(placement)).finish()
}

fn decode(encoded: &str) -> Result<Option<Placement>> {
    if encoded.is_empty() {
        return Ok(None);
    }
    let fields: Vec<_> = url::form_urlencoded::parse(encoded.as_bytes()).collect();
    let field = |name: &str| {
        let found = fields.iter().find(|(other, _)| other == name);
        found.map_or("", |(_, value)| value)
    };
    placement_of(field, None).map(Some)
}

/// The page whose form changes an assignment, with that form filled in.
pub(super) fn editor_link(listed: &ListedPlacement) -> String {
    let mut fields = fields_of(&listed.placement);
    fields.extend(
        listed
            .profile
            .map(|profile| ("profile", profile.to_string())),
    );
    fields.extend([("was", encode(&listed.placement)), ("editing", "on".into())]);
    let fields: Vec<_> = fields
        .iter()
        .map(|(name, value)| (*name, value.as_str()))
        .collect();
    link(assignments_path(&listed.owner), &fields) + "#assign"
}

/// The project's own form, for an assignment that takes the place of a wider one there.
pub(super) fn override_link(project: &Name, listed: &ListedPlacement) -> String {
    let entry = listed.entry.as_ref().map(|entry| entry.id.key.to_string());
    let query = [("entry", entry.as_deref().unwrap_or_default())];
    link(&project_path(project, "agents"), &query) + "#assign"
}
