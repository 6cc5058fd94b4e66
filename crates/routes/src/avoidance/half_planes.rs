//! The small linear programs of avoidance: the best velocity within a disc and a few half planes.

use fieldcraft_raster::Point;

use super::right_of;

/// The velocities whose part along the unit vector `normal` is at least `least`.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfPlane {
    pub normal: Point,
    pub least: f64,
}

impl HalfPlane {
    /// How far outside `velocity` lies; negative inside.
    pub fn shortfall(&self, velocity: Point) -> f64 {
        self.least - velocity.dot(self.normal)
    }
}

#[derive(Clone, Copy)]
enum Aim {
    Nearest(Point),
    FarthestAlong(Point),
}

const TOLERANCE: f64 = 1e-9;

/// The allowed velocity nearest `wanted`, which must be no faster than `speed`.
///
/// If none is allowed, the first `firm` planes still hold and the worst shortfall of the rest is made least.
pub(super) fn best_velocity(
    planes: &[HalfPlane],
    firm: usize,
    wanted: Point,
    speed: f64,
    spare: &mut Vec<HalfPlane>,
) -> Point {
    let (mut velocity, satisfied) = solve(planes, Aim::Nearest(wanted), speed);
    if satisfied < firm {
        // It is wedged between walls, so it may do anything that takes it no deeper.
        spare.clear();
        spare.extend(planes[..firm].iter().map(|plane| HalfPlane { least: plane.least.min(0.0), ..*plane }));
        let (velocity, satisfied) = solve(spare, Aim::Nearest(wanted), speed);
        return if satisfied == firm { velocity } else { Point::default() };
    }
    let mut worst = 0.0;
    for (index, plane) in planes.iter().enumerate().skip(satisfied) {
        if plane.shortfall(velocity) <= worst {
            continue;
        }
        spare.clear();
        spare.extend(&planes[..firm]);
        spare.extend(planes[firm..index].iter().filter_map(|earlier| no_worse_than(earlier, plane)));
        let (compromise, satisfied) = solve(spare, Aim::FarthestAlong(plane.normal), speed);
        if satisfied == spare.len() {
            velocity = compromise;
        }
        worst = plane.shortfall(velocity);
    }
    velocity
}

/// The velocities that fall short of `plane` by no more than they fall short of `worst`.
fn no_worse_than(plane: &HalfPlane, worst: &HalfPlane) -> Option<HalfPlane> {
    let normal = plane.normal - worst.normal;
    let length = normal.length();
    (length > TOLERANCE)
        .then(|| HalfPlane { normal: normal * (1.0 / length), least: (plane.least - worst.least) / length })
}

/// The best velocity within the longest run of leading planes that has one, and the length of that run.
fn solve(planes: &[HalfPlane], aim: Aim, speed: f64) -> (Point, usize) {
    let mut velocity = match aim {
        Aim::Nearest(wanted) => wanted,
        Aim::FarthestAlong(direction) => direction * speed,
    };
    for (index, plane) in planes.iter().enumerate() {
        if plane.shortfall(velocity) > TOLERANCE {
            match best_on_border(plane, &planes[..index], aim, speed) {
                Some(better) => velocity = better,
                None => return (velocity, index),
            }
        }
    }
    (velocity, planes.len())
}

fn best_on_border(plane: &HalfPlane, earlier: &[HalfPlane], aim: Aim, speed: f64) -> Option<Point> {
    let squared_half_chord = speed * speed - plane.least * plane.least;
    if squared_half_chord < 0.0 {
        return None;
    }
    let (middle, along) = (plane.normal * plane.least, right_of(plane.normal));
    let mut high = squared_half_chord.sqrt();
    let mut low = -high;
    for other in earlier {
        let (gain, needed) = (along.dot(other.normal), other.shortfall(middle));
        if gain > TOLERANCE {
            low = low.max(needed / gain);
        } else if gain < -TOLERANCE {
            high = high.min(needed / gain);
        } else if needed > TOLERANCE {
            return None;
        }
        if low > high + TOLERANCE {
            return None;
        }
    }
    let distance = match aim {
        Aim::Nearest(wanted) => wanted.dot(along).max(low).min(high),
        Aim::FarthestAlong(direction) if direction.dot(along) > 0.0 => high,
        Aim::FarthestAlong(_) => low,
    };
    Some(middle + along * distance)
}
