//! Questions asked under a profile that has a radius.

use fieldcraft_routes::Router;
use fieldcraft_tactics::{BriefOptions, Setting, brief, rehearse};
use fieldcraft_terrain::{Analysis, Map, Profile, Settings};

use crate::fixtures::*;

#[test]
fn a_force_keeps_the_greater_of_its_own_radius_and_the_profiles() {
    for (name, door) in [("infantry", 1), ("wheeled", 2), ("wheeled", 7), ("tracked", 3), ("tracked", 8)] {
        let (passable, profile) = (ridge(80, 50, 2, &[(30, door)]), Profile::built_in(name).unwrap());
        let analysis = Analysis::new(Map::from_passable(&passable), &profile, &Settings::default()).unwrap();
        let (setting, walls) = (Setting::new(analysis, &[]).unwrap(), Router::new(&passable));
        let (ground, force) = (setting.ground(), force(6));
        let brief = brief(&ground, at(10, 8), at(70, 8), &force, arms(), &BriefOptions::default()).unwrap();
        assert_eq!(brief.avenues.len(), 1, "{name} through {door}: {brief}");
        let mut legs = brief.avenues[0].points.windows(2);
        assert!(legs.all(|leg| walls.is_clear(leg[0], leg[1], profile.radius)), "{name} through {door}");
        let staged = rehearse(&ground, &brief.attack.unwrap(), &force).unwrap();
        assert!(staged.iter().all(Option::is_some), "{name} through {door}");
    }
}
