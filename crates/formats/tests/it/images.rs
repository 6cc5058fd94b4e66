//! PNG masks, legends and height maps.

use png::BitDepth::{Eight, One, Sixteen};
use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
use serde_json::json;

use crate::{assert_refused, drawn, png, read};

#[test]
fn a_mask_reads_the_same_at_every_depth_and_colour_type() {
    let masks = [
        png(3, Grayscale, One, &[&[0b1010_0000]]),
        png(3, Grayscale, Eight, &[&[255, 0, 255]]),
        png(3, Grayscale, Eight, &[&[1, 0, 1]]),
        png(3, Grayscale, Sixteen, &[&[255, 255, 0, 0, 255, 255]]),
        png(3, Grayscale, Sixteen, &[&[0, 1, 0, 0, 0, 1]]),
        png(3, Rgb, Eight, &[&[255, 255, 255, 0, 0, 0, 255, 255, 255]]),
        png(3, GrayscaleAlpha, Eight, &[&[0, 0, 0, 255, 0, 0]]),
        png(3, GrayscaleAlpha, Eight, &[&[255, 255, 255, 0, 255, 255]]),
    ];
    for (mask, number) in masks.into_iter().zip(1..) {
        assert_eq!(drawn(&read("a.png", mask.clone(), json!({})).unwrap()), ".#.", "mask {number}");
        assert_eq!(drawn(&read("a.png", mask, json!({"invert": true})).unwrap()), "#.#", "mask {number}");
    }
}

#[test]
fn shades_of_grey_need_a_threshold() {
    let shades = png(4, Grayscale, Eight, &[&[0, 99, 100, 100]]);
    assert_refused(read("a.png", shades.clone(), json!({})), "it has #646464 (50%), #000000 (25%)");
    assert_eq!(drawn(&read("a.png", shades, json!({"threshold": 100})).unwrap()), "##..");
}

#[test]
fn a_legend_names_each_colour_within_its_tolerance() {
    let legend = json!({"legend": "legend.toml"});
    let image = |blue| png(3, Rgba, Eight, &[&[255, 255, 255, 255, 0, 0, blue, 255, 9, 9, 9, 0]]);
    assert_eq!(drawn(&read("a.png", image(247), legend.clone()).unwrap()), ".wv");
    assert_refused(
        read("a.png", image(246), legend),
        "a.png: pixel (1, 0) is #0000f6, which is not in the legend",
    );
}

#[test]
fn heights_keep_all_sixteen_bits() {
    let image = png(2, Grayscale, Sixteen, &[&[0, 1, 255, 255]]);
    let loaded = read("a.png", image.clone(), json!({"as_heights": true, "height_scale": 0.5})).unwrap();
    assert_eq!(loaded.map.heights().unwrap().values(), [0.5, 32767.5]);
    assert_refused(read("a.png", image, json!({"as_heights": true, "height_scale": -1})), "above 0");
    assert_refused(
        read("a.png", png(1, Rgb, Eight, &[&[1, 2, 3]]), json!({"as_heights": true})),
        "must be grey",
    );
}

#[test]
fn a_cut_or_oversized_image_is_refused() {
    let whole = png(3, Grayscale, Eight, &[&[255, 0, 255]]);
    assert_refused(read("a.png", &whole[..45], json!({})), "a.png: the PNG is cut short");
    let mut header_only = Vec::new();
    drop(png::Encoder::new(&mut header_only, 1 << 20, 1 << 20).write_header().unwrap());
    assert_refused(read("a.png", header_only, json!({})), "1048576");
}

#[test]
fn transparent_is_the_opposite_of_most_of_the_ink() {
    let cut = |pixels: &[u8]| {
        drawn(&read("a.png", png(4, GrayscaleAlpha, Eight, &[pixels]), json!({"threshold": 128})).unwrap())
    };
    assert_eq!(cut(&[255, 255, 200, 255, 9, 255, 255, 0]), "..##");
    assert_eq!(cut(&[255, 255, 20, 255, 9, 255, 0, 0]), ".##.");
}

#[test]
fn a_blank_layer_marks_nothing_and_has_no_heights() {
    let mut files = crate::samples();
    files.insert("blank.png".into(), png(5, GrayscaleAlpha, Eight, &[&[0_u8; 10][..]; 3]));
    let with = |fields| fieldcraft_formats::parse_map("rooms.map", &files, &crate::options(fields));
    let map = with(json!({"unknown": "blank.png", "buildable": "blank.png"})).unwrap().map;
    assert!(
        [map.unknown(), map.buildable()].into_iter().flatten().all(|mask| !mask.values().contains(&true))
    );
    assert!(map.buildable().is_some());
    assert_refused(with(json!({"heights": "blank.png"})), "pixel (0, 0) is transparent");
}
