//! The triangles of a glTF file's scene, text or binary, where its nodes put them.

use std::borrow::Cow;
use std::path::Path;

use base64::Engine;
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Primitive, Semantic, buffer};

use super::{Corners, MAX_TRIANGLES, too_many_triangles};
use crate::error::quoted;
use crate::files::Source;
use crate::{Files, MapError};

/// Its columns.
type Matrix = [[f64; 4]; 4];

const GLB_HEADER_BYTES: u32 = 12;

pub(super) fn triangles(source: &Source, files: &dyn Files) -> Result<Vec<Corners>, MapError> {
    let Gltf { document, blob } = parse(source)?;
    let read = |buffer: buffer::Buffer| match buffer.source() {
        buffer::Source::Bin => Ok(Cow::Borrowed(blob.as_deref().unwrap_or_default())),
        buffer::Source::Uri(uri) => fetch(source, files, uri),
    };
    let buffers: Vec<Cow<[u8]>> = document.buffers().map(read).collect::<Result<_, _>>()?;
    let scene = document
        .default_scene()
        .or_else(|| document.scenes().next())
        .ok_or_else(|| source.fault("it has no scene"))?;
    let identity = std::array::from_fn(|column| std::array::from_fn(|row| f64::from(row == column)));
    let (mut pending, mut triangles): (Vec<_>, _) =
        (scene.nodes().map(|node| (node, identity)).collect(), Vec::new());
    let mut is_placed = vec![false; document.nodes().len()];
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut is_placed[node.index()], true) {
            return Err(
                source.fault(format_args!("node {} has two parents, or is its own ancestor", node.index()))
            );
        }
        let matrix: Matrix = node.transform().matrix().map(|column| times(&parent, column.map(f64::from)));
        pending.extend(node.children().map(|child| (child, matrix)));
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            let damaged = || {
                source
                    .fault(format_args!("the mesh of node {} is damaged, sparse or quantised", node.index()))
            };
            let place = |[x, y, z]: [f32; 3]| {
                let [x, y, z, _] = times(&matrix, [x, y, z, 1.0].map(f64::from));
                [x, y, z]
            };
            triangles.extend(
                faces(&primitive, &buffers).ok_or_else(damaged)?.into_iter().map(|face| face.map(place)),
            );
            if triangles.len() > MAX_TRIANGLES {
                return Err(source.fault(too_many_triangles()));
            }
        }
    }
    Ok(triangles)
}

fn times(matrix: &Matrix, vector: [f64; 4]) -> [f64; 4] {
    std::array::from_fn(|row| matrix.iter().zip(vector).map(|(column, factor)| column[row] * factor).sum())
}

/// The library trusts a binary file's length and a primitive's index, so those are looked at first.
fn parse(source: &Source) -> Result<Gltf, MapError> {
    let fault = |error: gltf::Error| source.fault(format_args!("it is not glTF 2 that can be read: {error}"));
    let Gltf { document, blob } = match source.bytes.strip_prefix(b"glTF").map(|header| header.as_chunks().0)
    {
        Some([_, length, ..]) if u32::from_le_bytes(*length) >= GLB_HEADER_BYTES => {
            Gltf::from_slice_without_validation(&source.bytes)
        }
        Some(_) => return Err(source.fault("its header is damaged")),
        None => Gltf::from_slice_without_validation(source.text()?.content.as_bytes()),
    }
    .map_err(fault)?;
    let root = document.into_json();
    let mut attributes =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|it| it.attributes.values());
    if let Some(index) = attributes.find(|index| index.value() >= root.accessors.len()) {
        return Err(source.fault(format_args!("a mesh names accessor {index}, which is not there")));
    }
    Ok(Gltf { document: Document::from_json(root).map_err(fault)?, blob })
}

fn fetch<'a>(source: &Source, files: &'a dyn Files, uri: &str) -> Result<Cow<'a, [u8]>, MapError> {
    if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        let bytes = base64::engine::general_purpose::STANDARD.decode(encoded);
        return bytes
            .map(Cow::Owned)
            .map_err(|error| source.fault(format_args!("a buffer is damaged: {error}")));
    }
    if uri.contains(':') {
        return Err(
            source.fault(format_args!("the buffer {} is neither in it nor a file beside it", quoted(uri)))
        );
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    Ok(Source::open(files, &Path::new(&source.name).parent().unwrap_or(Path::new("")).join(&*name))?.bytes)
}

/// Whether an accessor has plain values of this shape, in numbers that the library can add up.
fn is_sound(accessor: &Accessor, dimensions: Dimensions, types: &[DataType]) -> bool {
    let is_small = |number: usize| u32::try_from(number).is_ok();
    let is_in_view = |view: buffer::View| {
        [view.offset(), view.length(), accessor.offset(), accessor.count()].into_iter().all(is_small)
            && view.stride().is_none_or(|stride| stride >= accessor.size())
    };
    accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && accessor.count() > 0
        && accessor.sparse().is_none()
        && accessor.view().is_some_and(is_in_view)
}

/// `None` if it cannot be read. Points and lines have no faces.
fn faces(primitive: &Primitive, buffers: &[Cow<[u8]>]) -> Option<Vec<[[f32; 3]; 3]>> {
    let (stride, first_of): (usize, fn(usize) -> usize) = match primitive.mode() {
        Mode::Triangles => (3, |last| last - 2),
        Mode::TriangleStrip => (1, |last| last - 2),
        Mode::TriangleFan => (1, |_| 0),
        _ => return Some(Vec::new()),
    };
    let whole_numbers = [DataType::U8, DataType::U16, DataType::U32];
    let can_be_read = is_sound(&primitive.get(&Semantic::Positions)?, Dimensions::Vec3, &[DataType::F32])
        && primitive.indices().is_none_or(|indices| is_sound(&indices, Dimensions::Scalar, &whole_numbers));
    let reader =
        can_be_read.then(|| primitive.reader(|buffer| buffers.get(buffer.index()).map(|bytes| &**bytes)))?;
    let mut corners: Vec<[f32; 3]> = reader.read_positions()?.collect();
    if primitive.indices().is_some() {
        corners = reader
            .read_indices()?
            .into_u32()
            .map(|index| corners.get(index as usize).copied())
            .collect::<Option<_>>()?;
    }
    Some(
        (2..corners.len())
            .step_by(stride)
            .map(|last| [first_of(last), last - 1, last].map(|it| corners[it]))
            .collect(),
    )
}
