//! The file format of a checkout's cache of personal assignments.

use bytes::Bytes;
use flicker_domain::checkout::PersonalCache;
use flicker_domain::content::Blobs;
use flicker_domain::library::PersonalAssignments;
use flicker_domain::{Error, Result};
use flicker_proto::{Wire, v1};
use prost::Message;

const FORMAT: u32 = 1;

#[derive(Message)]
struct Stored {
    #[prost(uint32, tag = "1")]
    format: u32,
    #[prost(string, tag = "2")]
    library_id: String,
    #[prost(message, repeated, tag = "3")]
    assignments: Vec<v1::Row>,
    #[prost(message, repeated, tag = "4")]
    lapses: Vec<v1::Lapse>,
    #[prost(bytes = "bytes", repeated, tag = "5")]
    contents: Vec<Bytes>,
}

pub(super) fn encode(cache: &PersonalCache) -> Bytes {
    let PersonalAssignments {
        rows: assignments,
        lapses,
    } = cache.personal.clone();
    let contents = cache.blobs.iter().map(|(_, bytes)| bytes.clone()).collect();
    Stored {
        format: FORMAT,
        library_id: cache.library_id.clone(),
        assignments: assignments.to_wire(),
        lapses: lapses.to_wire(),
        contents,
    }
    .encode_to_vec()
    .into()
}

pub(super) fn decode(bytes: Bytes) -> Result<PersonalCache> {
    let stored = Stored::decode(bytes).map_err(|_| Error::invalid("it is damaged"))?;
    if stored.format > FORMAT {
        return Err(Error::newer_format("it", stored.format, FORMAT));
    }
    let mut blobs = Blobs::default();
    for bytes in stored.contents {
        blobs.insert(bytes);
    }
    let personal = PersonalAssignments {
        rows: Wire::from_wire(stored.assignments)?,
        lapses: Wire::from_wire(stored.lapses)?,
    };
    Ok(PersonalCache {
        library_id: stored.library_id,
        personal,
        blobs,
    })
}
