//! Decodes a PNG of any colour type and depth, after checking its size.

use std::fmt;
use std::io::Cursor;

use fieldcraft_raster::{Cell, Grid};
use fieldcraft_terrain::check_size;
use png::{BitDepth, Transformations};

use crate::MapError;
use crate::files::Source;

/// A pixel at 8 bits a channel. One that is less than half opaque is transparent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colour {
    Rgb([u8; 3]),
    Transparent,
}

impl Colour {
    /// From 0 to 255, unless it is transparent.
    pub fn brightness(self) -> Option<u8> {
        let Self::Rgb(channels) = self else { return None };
        let [red, green, blue] = channels.map(u32::from);
        Some(((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8)
    }

    pub fn is_grey(self) -> bool {
        !matches!(self, Self::Rgb([red, green, blue]) if red != green || green != blue)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rgb([red, green, blue]) => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
            Self::Transparent => f.write_str("transparent"),
        }
    }
}

pub struct Pixels {
    width: usize,
    height: usize,
    channels: usize,
    channel_bytes: usize,
    /// Which byte of a channel stands for it at 8 bits.
    telling_byte: usize,
    bytes: Vec<u8>,
}

impl Pixels {
    pub fn decode(source: &Source) -> Result<Self, MapError> {
        let fault = |error: png::DecodingError| match error {
            png::DecodingError::IoError(_) => source.fault("the PNG is cut short"),
            error => source.fault(format_args!("bad PNG: {error}")),
        };
        let mut decoder = png::Decoder::new(Cursor::new(&source.bytes[..]));
        decoder.set_transformations(Transformations::EXPAND);
        let header = decoder.read_header_info().map_err(fault)?;
        let (width, height) = (header.width as usize, header.height as usize);
        check_size(width, height).map_err(|error| source.fault(error))?;
        let mut reader = decoder.read_info().map_err(fault)?;
        let mut bytes =
            vec![0; reader.output_buffer_size().ok_or_else(|| source.fault("the PNG is too large"))?];
        let frame = reader.next_frame(&mut bytes).map_err(fault)?;
        if (frame.width as usize, frame.height as usize) != (width, height) {
            return Err(source.fault("the first frame does not fill the image"));
        }
        let channel_bytes = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
        let channels = frame.color_type.samples();
        // Array libraries save small whole numbers at 16 bits without scaling them up.
        let only_low_bytes = channel_bytes == 2 && bytes.iter().step_by(2).all(|&high| high == 0);
        Ok(Self { width, height, channels, channel_bytes, telling_byte: only_low_bytes.into(), bytes })
    }

    pub fn count(&self) -> usize {
        self.width * self.height
    }

    /// Every pixel, row by row.
    pub fn colours(&self) -> impl Iterator<Item = Colour> {
        (0..self.count()).map(|index| self.colour(index))
    }

    pub fn grid<T>(&self, mut value: impl FnMut(Colour) -> T) -> Grid<T> {
        Grid::from_fn(self.width, self.height, |cell| value(self.colour(self.index(cell))))
    }

    /// The cell of the `index`th pixel.
    pub fn cell(&self, index: usize) -> Cell {
        Cell::new((index % self.width) as i32, (index / self.width) as i32)
    }

    /// Each pixel's level at the file's own depth: up to 255, or up to 65535.
    pub fn grey_levels(&self) -> Result<Grid<u16>, String> {
        let is_no_level = |colour: Colour| colour == Colour::Transparent || !colour.is_grey();
        if let Some((index, colour)) = self.colours().enumerate().find(|&(_, colour)| is_no_level(colour)) {
            return Err(format!("pixel {} is {colour}, but a height map must be grey", self.cell(index)));
        }
        Ok(Grid::from_fn(self.width, self.height, |cell| {
            let level = &self.pixel(self.index(cell))[..self.channel_bytes];
            level.iter().fold(0, |high, &low| high << 8 | u16::from(low))
        }))
    }

    fn index(&self, cell: Cell) -> usize {
        cell.y as usize * self.width + cell.x as usize
    }

    fn pixel(&self, index: usize) -> &[u8] {
        let length = self.channels * self.channel_bytes;
        &self.bytes[index * length..][..length]
    }

    fn colour(&self, index: usize) -> Colour {
        let pixel = self.pixel(index);
        let channel = |number: usize| pixel[number * self.channel_bytes + self.telling_byte];
        match self.channels {
            2 | 4 if channel(self.channels - 1) < 128 => Colour::Transparent,
            1 | 2 => Colour::Rgb([channel(0); 3]),
            _ => Colour::Rgb([0, 1, 2].map(channel)),
        }
    }
}
