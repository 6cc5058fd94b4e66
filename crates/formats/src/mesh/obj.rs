//! The triangles of a Wavefront OBJ file.

use earcut::Earcut;
use tobj::{LoadError, LoadOptions};

use super::Corners;
use crate::files::Text;
use crate::{MapError, Up};

const MAX_CORNERS: u32 = 4096;

/// Faces are cut up as they are seen from above, so that one with a notch gains no ground.
pub(super) fn triangles(text: &Text, up: Up) -> Result<Vec<Corners>, MapError> {
    let options = LoadOptions { ignore_points: true, ignore_lines: true, ..LoadOptions::default() };
    let content = text.content.replace("\r\n", "\n").replace('\r', "\n");
    let mut unread = content.as_bytes();
    let (models, _) = tobj::load_obj_buf(&mut unread, &options, |_| Ok(Default::default())).map_err(
        |error| match error {
            LoadError::FaceVertexOutOfBounds
            | LoadError::FaceTexCoordOutOfBounds
            | LoadError::FaceNormalOutOfBounds => {
                text.fault("a face names a vertex, normal or texture coordinate that the file does not have")
            }
            _ => text.fault_at(content[..content.len() - unread.len()].lines().count(), error),
        },
    )?;
    let (mut triangles, mut earcut, mut cut) = (Vec::new(), Earcut::new(), Vec::<u32>::new());
    for mesh in models.into_iter().map(|model| model.mesh) {
        let (vertices, mut rest) = (mesh.positions.as_chunks::<3>().0, &mesh.indices[..]);
        // With only triangles, no sizes are listed.
        let mut sizes = mesh.face_arities.iter().copied().chain(std::iter::repeat(3));
        while let Some(size) = sizes.next().filter(|_| !rest.is_empty()) {
            let Some(face) = rest.split_off(..size as usize).filter(|_| size <= MAX_CORNERS) else {
                return Err(
                    text.fault(format_args!("a face has {size} corners, and the limit is {MAX_CORNERS}"))
                );
            };
            let corner = |index: u32| vertices[face[index as usize] as usize];
            // A coordinate that is no number is refused later, with its triangle.
            match (0..size).find(|&index| !corner(index).iter().all(|value| value.is_finite())) {
                Some(index) => cut = vec![index; 3],
                None if size == 3 => cut = vec![0, 1, 2],
                None => earcut.earcut(
                    (0..size).map(|index| <[f64; 2]>::from(up.split(corner(index)).0)),
                    &[],
                    &mut cut,
                ),
            }
            triangles.extend(cut.as_chunks::<3>().0.iter().map(|corners| corners.map(corner)));
        }
    }
    if triangles.is_empty() { Err(text.fault("it has no faces")) } else { Ok(triangles) }
}
