//! The arguments of each tool. Their schemas are derived from these types, with the doc comments as
//! descriptions.

use std::sync::Arc;

use flicker_domain::model::EntryKind;
use flicker_domain::{Error, Result, text};
use rmcp::model::JsonObject;
use rmcp::schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Search {
    pub(super) query: Option<String>,
    #[schemars(extend("enum" = kinds()))]
    pub(super) kind: Option<String>,
    pub(super) offset: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Read {
    /// NAME or KIND/NAME
    pub(super) entry: String,
    pub(super) version: Option<u32>,
    pub(super) file: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Effective {
    pub(super) project: String,
    pub(super) harness: Option<String>,
    #[schemars(extend("enum" = ["operator", "runtime"]))]
    pub(super) surface: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Publish {
    #[schemars(extend("enum" = kinds()))]
    pub(super) kind: String,
    pub(super) name: String,
    pub(super) body: String,
    pub(super) note: Option<String>,
    pub(super) base: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct AddNote {
    /// NAME or KIND/NAME
    pub(super) entry: String,
    #[schemars(extend("enum" = ["research", "runbook", "agent-run"]))]
    pub(super) kind: String,
    pub(super) body: String,
}

pub(super) fn schema<T: JsonSchema + 'static>() -> Arc<JsonObject> {
    let mut schema = rmcp::handler::server::common::schema_for_type::<T>();
    // An optional argument is derived as its type or null. Clients expect one type, and leave it
    // out.
    let properties = Arc::make_mut(&mut schema)
        .get_mut("properties")
        .and_then(Value::as_object_mut);
    for property in properties
        .into_iter()
        .flat_map(|properties| properties.values_mut())
    {
        if let Some(own_type) = property["type"].get(0).cloned() {
            property["type"] = own_type;
        }
    }
    schema
}

pub(super) fn parse<T: DeserializeOwned>(given: JsonObject) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(given)).map_err(|error| {
        Error::invalid(format!(
            "the arguments are wrong: {}",
            text::excerpt(&error.to_string(), 300)
        ))
    })
}

fn kinds() -> Vec<&'static str> {
    EntryKind::all().map(EntryKind::word).collect()
}
