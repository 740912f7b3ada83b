use bytes::Bytes;
use flicker_domain::checkout::Kept;
use flicker_domain::content::Blobs;
use flicker_domain::library::PersonalRows;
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
    rows: Vec<v1::Row>,
    #[prost(message, repeated, tag = "4")]
    lapses: Vec<v1::Lapse>,
    #[prost(bytes = "bytes", repeated, tag = "5")]
    contents: Vec<Bytes>,
}

pub(super) fn encode(kept: &Kept) -> Bytes {
    let PersonalRows { rows, lapses } = kept.personal.clone();
    let contents = kept.blobs.iter().map(|(_, bytes)| bytes.clone()).collect();
    Stored {
        format: FORMAT,
        library_id: kept.library_id.clone(),
        rows: rows.to_wire(),
        lapses: lapses.to_wire(),
        contents,
    }
    .encode_to_vec()
    .into()
}

pub(super) fn decode(bytes: Bytes) -> Result<Kept> {
    let stored = Stored::decode(bytes).map_err(|_| Error::invalid("it is damaged"))?;
    if stored.format > FORMAT {
        return Err(Error::newer_format("it", stored.format, FORMAT));
    }
    let mut blobs = Blobs::default();
    for bytes in stored.contents {
        blobs.insert(bytes);
    }
    let personal = PersonalRows { rows: Wire::from_wire(stored.rows)?, lapses: Wire::from_wire(stored.lapses)? };
    Ok(Kept { library_id: stored.library_id, personal, blobs })
}
