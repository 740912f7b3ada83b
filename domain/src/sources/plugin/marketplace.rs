//! Choosing a plugin from a marketplace, and finding where it is.

use serde_json::Value;

use super::folder::Folder;
use crate::harness::PluginFormat;
use crate::sources::Address;
use crate::{Error, NextStep, Result, text};

/// One plugin in a marketplace's list.
pub(super) struct Listing {
    pub(super) name: String,
    /// Its object in the list, which may name the plugin's parts as a manifest does.
    pub(super) fields: Value,
    /// The other source that it is in, if any.
    pub(super) address: Option<Address>,
    pub(super) path: String,
}

/// Returns `None` if the folder is no marketplace.
pub(super) fn choose(
    folder: &Folder<'_>,
    formats: &[PluginFormat],
    wanted: Option<&str>,
) -> Result<Option<Listing>> {
    let mut paths = formats.iter().filter_map(|format| format.marketplace);
    let Some(path) = paths.find(|path| folder.has(path)) else {
        return Ok(None);
    };
    let data = folder.json(path)?.unwrap_or_default();
    let plugins = data["plugins"].as_array().map_or(&[][..], Vec::as_slice);
    let names = text::join(
        plugins.iter().filter_map(|plugin| plugin["name"].as_str()),
        ", ",
    );
    let listing = format!(
        "{} lists {}: {}",
        folder.fetched.address(),
        text::count(plugins.len(), "plugin"),
        text::excerpt(&names, 2_000)
    );

    let fields = match (wanted, plugins) {
        (Some(wanted), _) => plugins
            .iter()
            .find(|plugin| plugin["name"] == wanted)
            .ok_or_else(|| {
                Error::not_found(format!("there is no plugin named `{wanted}`")).hint(listing)
            })?,
        (None, [only]) => only,
        (None, _) => return Err(Error::conflict(listing).remedy(NextStep::ChoosePlugin)),
    };
    let name = fields["name"].as_str().unwrap_or_default().to_owned();
    let (address, inner) = location(&fields["source"], &data)
        .map_err(|error| error.about(format_args!("{path}: `{name}`")))?;

    // Someone else's list must not make the install publish what is on this machine.
    let is_local = Address::recorded(&folder.fetched.address()).is_on_this_machine();
    if !is_local && address.as_ref().is_some_and(Address::is_on_this_machine) {
        return Err(Error::denied(format!(
            "{path} puts `{name}` on this machine, although the marketplace is elsewhere"
        )));
    }
    Ok(Some(Listing {
        name,
        fields: fields.clone(),
        address,
        path: inner,
    }))
}

fn location(source: &Value, marketplace: &Value) -> Result<(Option<Address>, String)> {
    if let Some(path) = source.as_str() {
        let base = marketplace["metadata"]["pluginRoot"]
            .as_str()
            .filter(|_| !path.starts_with('.'));
        return Ok((
            None,
            base.map_or(path.to_owned(), |base| format!("{base}/{path}")),
        ));
    }
    let field = |key: &str| source[key].as_str();
    let required =
        |key: &str| field(key).ok_or_else(|| Error::invalid(format!("its source has no `{key}`")));
    let git = |url: &str| {
        let url = match Address::recorded(url) {
            Address::Git(url) => url,
            _ => url.to_owned(),
        };
        match field("sha").or(field("ref")) {
            Some(reference) => Address::Git(format!("{url}#{reference}")),
            None => Address::Git(url),
        }
    };
    let address = match required("source")? {
        "local" => None,
        "url" | "git" | "git-subdir" => Some(git(required("url")?)),
        "github" => Some(git(required("repo")?)),
        "npm" => {
            let version = field("version")
                .map(|version| format!("@{version}"))
                .unwrap_or_default();
            Some(Address::recorded(&format!(
                "npm:{}{version}",
                required("package")?
            )))
        }
        other => {
            return Err(Error::invalid(format!(
                "a source of the kind `{other}` cannot be fetched"
            )));
        }
    };
    Ok((address, field("path").unwrap_or(".").to_owned()))
}
