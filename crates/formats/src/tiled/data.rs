//! Unpacks the tiles of a layer, never to more than its stated size.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::MapError;
use crate::element::Element;
use crate::error::quoted;

/// The `count` global tile ids in `holder`, which is `data` itself or one of its chunks.
pub fn gids(data: &Element, holder: &Element, count: usize) -> Result<Vec<u32>, MapError> {
    let gids = match data.keyword("encoding").as_deref() {
        None => holder
            .all("tile")
            .map(|tile| Ok(tile.number("gid")?.unwrap_or(0)))
            .collect::<Result<_, MapError>>()?,
        Some("csv") => from_csv(&holder.text).map_err(|cause| holder.fault(cause))?,
        Some("base64") => from_base64(&holder.text, &data.keyword("compression").unwrap_or_default(), count)
            .map_err(|cause| holder.fault(format_args!("the tiles cannot be unpacked: {cause}")))?,
        Some(other) => return Err(data.fault(format_args!("the encoding {} is not known", quoted(other)))),
    };
    match gids.len() {
        found if found < count => {
            Err(holder.fault(format_args!("{found} tiles, but the size needs {count}")))
        }
        found if found > count => {
            Err(holder.fault(format_args!("more than the {count} tiles that the size needs")))
        }
        _ => Ok(gids),
    }
}

fn from_csv(text: &str) -> Result<Vec<u32>, String> {
    let parse = |(field, number): (&str, usize)| {
        fieldcraft_text::number(field)
            .ok_or_else(|| format!("tile {number} is {}, which is no tile id", quoted(field.trim())))
    };
    text.trim().split_terminator(',').zip(1..).map(parse).collect()
}

fn from_base64(text: &str, compression: &str, count: usize) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let packed = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>())?;
    let unpacker: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        other => return Err(format!("the compression {} is not known", quoted(other)).into()),
    };
    let mut bytes = Vec::new();
    unpacker.take(4 * (count as u64 + 1)).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
}
