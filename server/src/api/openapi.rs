//! The OpenAPI description, made from the route table and the `.proto` files.

use std::collections::BTreeSet;

use flicker_domain::model::EntryKind;
use flicker_domain::text;
use prost::Message;
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{DescriptorProto, FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet};
use serde_json::{Map, Value, json};

use super::http::{Operation, operations};

/// The fields without which the server refuses a message in a request's body.
const REQUIRED_IN_REQUESTS: [(&str, &[&str]); 8] = [
    ("Amend", &["entry"]),
    ("Arrange", &["rules"]),
    ("Assign", &["subject"]),
    ("File", &["path"]),
    ("MandateChange", &["action", "entry"]),
    ("NewNote", &["entry", "kind", "body"]),
    ("Publish", &["key", "files"]),
    ("Unassign", &["subject"]),
];

pub(super) fn descriptors() -> FileDescriptorSet {
    FileDescriptorSet::decode(flicker_proto::DESCRIPTORS)
        .expect("the generated descriptors are valid")
}

pub fn openapi() -> Value {
    let files = descriptors().file;
    let sent = sent_by_clients(&files);
    let mut schemas = Map::new();
    for file in &files {
        schemas.extend(messages(file, &sent));
    }
    schemas.extend([
        ("NewEntry".to_owned(), new_entry()),
        ("Error".to_owned(), error()),
    ]);
    let mut paths = json!({});
    for operation in operations() {
        paths[operation.path][operation.method.as_str().to_lowercase()] =
            describe(&operation, &schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Flicker", "version": "1"},
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "schemas": schemas,
        },
    })
}

fn describe(operation: &Operation, schemas: &Map<String, Value>) -> Value {
    let [query, body, answer] = operation.shapes;
    let as_json = |name: &str| json!({"application/json": {"schema": reference(name)}});
    let in_path = operation
        .path
        .split('/')
        .filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let in_path = in_path.map(
        |name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}}),
    );
    let in_query = schemas
        .get(query)
        .and_then(|schema| schema["properties"].as_object())
        .into_iter()
        .flatten();
    let in_query = in_query
        .filter(|(_, schema)| schema["type"] != "array")
        .map(|(name, schema)| json!({"name": name, "in": "query", "schema": schema}));
    let mut described = json!({
        "operationId": operation.id,
        "summary": operation.summary,
        "parameters": in_path.chain(in_query).collect::<Vec<_>>(),
        "responses": {
            "200": {"description": "Done", "content": if answer.is_empty() { json!({
                "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
            }) } else { as_json(answer) }},
            "default": {"description": "Refused or failed", "content": as_json("Error")},
        },
    });
    if !body.is_empty() {
        described["requestBody"] = json!({"required": true, "content": as_json(body)});
    }
    described
}

/// The names of the messages that are, or are part of, a request.
fn sent_by_clients(files: &[FileDescriptorProto]) -> BTreeSet<&str> {
    let requests = operations()
        .into_iter()
        .flat_map(|one| [one.shapes[0], one.shapes[1]]);
    let mut unvisited: Vec<&str> = requests.collect();
    let mut sent = BTreeSet::new();
    while let Some(name) = unvisited.pop() {
        let mut all = files.iter().flat_map(|file| &file.message_type);
        if let Some(message) = all.find(|message| message.name() == name)
            && sent.insert(message.name())
        {
            unvisited.extend(message.field.iter().map(message_name));
        }
    }
    sent
}

/// The name of a field's message type. It is empty for any other type.
fn message_name(field: &FieldDescriptorProto) -> &str {
    field.type_name().rsplit('.').next().unwrap_or_default()
}

fn messages(file: &FileDescriptorProto, sent: &BTreeSet<&str>) -> Vec<(String, Value)> {
    // A source location names a message as [4, index], and its field as [4, index, 2, index].
    let comment = |path: &[i32]| {
        let location = file
            .source_code_info
            .iter()
            .flat_map(|info| &info.location)
            .find(|location| location.path == path);
        text::excerpt(
            location.map_or("", |location| location.leading_comments()),
            usize::MAX,
        )
    };
    let mut schemas = Vec::new();
    for (at, message) in (0..).zip(&file.message_type) {
        let mut properties = Map::new();
        for (index, field) in (0..).zip(&message.field) {
            let schema = field_schema(field, comment(&[4, at, 2, index]));
            properties.insert(field.name().to_owned(), schema);
        }
        let is_choice =
            |field: &FieldDescriptorProto| field.oneof_index.is_some() && !field.proto3_optional();
        let mut schema = if !properties.is_empty() && message.field.iter().all(is_choice) {
            one_of(message.name(), properties)
        } else {
            let required = required_fields(message, sent.contains(message.name()));
            json!({"type": "object", "required": required, "properties": properties})
        };
        schema["description"] = comment(&[4, at]).into();
        schemas.push((message.name().to_owned(), schema));
    }
    schemas
}

/// The schema of a message that holds exactly one of its fields.
fn one_of(message: &str, properties: Map<String, Value>) -> Value {
    let choice = |(name, schema): (&String, &Value)| {
        let title = format!("{message} {name}");
        json!({"title": title, "type": "object", "required": [name], "properties": {name: schema}})
    };
    let choices: Vec<_> = properties.iter().map(choice).collect();
    json!({"type": "object", "properties": properties, "oneOf": choices})
}

/// A client may leave out any field that has its default. The server leaves out only those that are
/// `optional`, and messages.
fn required_fields(message: &DescriptorProto, is_sent_by_clients: bool) -> Vec<&str> {
    if is_sent_by_clients {
        let listed = REQUIRED_IN_REQUESTS
            .iter()
            .find(|(name, _)| *name == message.name());
        return listed.map_or(Vec::new(), |(_, fields)| fields.to_vec());
    }
    let is_always_sent = |field: &&FieldDescriptorProto| {
        field.label() == Label::Repeated
            || (field.r#type() != Type::Message && field.oneof_index.is_none())
    };
    message
        .field
        .iter()
        .filter(is_always_sent)
        .map(|field| field.name())
        .collect()
}

fn field_schema(field: &FieldDescriptorProto, description: String) -> Value {
    let one = match field.r#type() {
        Type::Message => reference(message_name(field)),
        Type::Bool => json!({"type": "boolean"}),
        Type::Uint32 => json!({"type": "integer", "minimum": 0, "maximum": u32::MAX}),
        Type::Int64 => json!({"type": "string", "format": "int64"}),
        Type::Bytes => json!({"type": "string", "contentEncoding": "base64"}),
        _ => json!({"type": "string"}),
    };
    let mut schema = if field.label() == Label::Repeated {
        json!({"type": "array", "items": one})
    } else {
        one
    };
    schema["description"] = description.into();
    schema
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

fn new_entry() -> Value {
    let field = |kind: &str, description: &str| json!({"type": kind, "description": description});
    let properties = json!({
        "kind": field("string", &format!("One of: {}.", text::join(EntryKind::all(), ", "))),
        "name": field("string", "The entry's name."),
        "body": {
            "type": ["string", "object"],
            "description": "Its text or, for `mcp`, the server object. A skill keeps its other \
                            files.",
        },
        "pack": field("string", "Puts the entry in this pack."),
        "note": field("string", "A remark for the history."),
        "draft": field("boolean", "Keeps a new entry from being projected."),
        "allow_literal": field(
            "boolean",
            "Lets an org's MCP spec or hook hold what looks like a credential.",
        ),
        "base": field(
            "integer",
            "The latest version that the author saw. If there is a newer one, the write is \
             refused.",
        ),
    });
    json!({
        "type": "object",
        "description": "An entry that is one text.",
        "required": ["kind", "name", "body"],
        "properties": properties,
    })
}

fn error() -> Value {
    let (description, required) = ("Why a request was refused.", ["error", "kind", "hints"]);
    json!({"type": "object", "description": description, "required": required, "properties": {
        "error": {"type": "string", "description": "A sentence for people."},
        "kind": {
            "type": "string",
            "description": "Such as `invalid`, `not_found`, `conflict`, `denied` or `too_large`.",
        },
        "hints": {
            "type": "array",
            "items": {"type": "string"},
            "description": "What to do next, worded for a command line.",
        },
        "remedies": {
            "type": "array",
            "items": {"type": "object"},
            "description": "The same as data. Each has a `step`, such as `list_entries`, and the \
                            `subject` that it is taken on.",
        },
    }})
}
