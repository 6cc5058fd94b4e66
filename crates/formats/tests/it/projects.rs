use fieldcraft_formats::{Project, movingai};
use fieldcraft_raster::{Point, Rect};
use fieldcraft_terrain::{Edit, Profile, Shape};
use serde_json::json;

use crate::{read, read_sample, samples};

#[test]
fn a_project_opens_as_it_was_saved() {
    for world in [json!({}), json!({"cell_size": 0.5, "origin": [-3, 8], "y_up": true})] {
        let (mut loaded, mut project) = (read_sample("river", world).unwrap(), Project::default());
        loaded.map.apply(&Edit::Paint(Shape::Rect(Rect::new(2, 2, 5, 5)), "mud".into())).unwrap();
        (project.profile, project.settings.scale) = (Profile::built_in("tracked").unwrap(), Some(3.0));
        (project.picture, project.sketch) = (Some(vec![0, 255, 7]), json!({"coach": {}}));
        let opened = read("saved as.FIELDCRAFT", project.to_bytes(&loaded), json!({})).unwrap();
        assert!(opened.map == loaded.map && opened.project == Some(project));
        assert_eq!((opened.name, opened.frame, opened.starts), (loaded.name, loaded.frame, loaded.starts));
    }
}

#[test]
fn version_1_opens_and_no_cut_of_it_does() {
    let opened = read_sample("project-1.fieldcraft", json!({})).unwrap();
    let (map, project) = (&opened.map, opened.project.unwrap());
    assert_eq!(map.kind_names()[usize::from(map.kinds()[Point::new(100.0, 30.0).cell()])], "mud");
    assert_eq!((&*project.profile.name, project.settings.scale), ("infantry", Some(4.0)));
    assert_eq!(project.sketch["command"]["forces"]["kind"], "tank");
    let bytes = samples().remove("project-1.fieldcraft").unwrap();
    for length in (0..bytes.len()).step_by(97) {
        let error = read("cut.fieldcraft", &bytes[..length], json!({})).unwrap_err();
        assert!(error.cause.starts_with("not a sound project"), "{error}");
    }
}

#[test]
fn a_moving_ai_map_is_written_with_the_kinds_that_it_was_read_with() {
    let text = "type octile\nheight 1\nwidth 5\nmap\n.S@TW\n";
    assert_eq!(movingai::write_kinds(&read("a.map", text, json!({})).unwrap().map), text);
}
