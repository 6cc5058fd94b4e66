//! The default properties of classes, which Tiled keeps in the project and not in the map.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::properties::{CLASS, Properties};
use super::{json, linked_path, read_linked};
use crate::element::{DEEPEST, Element};
use crate::error::quoted;
use crate::files::Source;
use crate::{Files, MapError};

const EXTENSION: &str = "tiled-project";
/// In one class, counting the members of its members.
const MOST_MEMBERS: usize = 1024;

type Members = BTreeMap<String, Properties>;

pub struct Classes<'a> {
    files: &'a dyn Files,
    map: &'a str,
    /// The project that was found and not given, and each class by lower-case name.
    loaded: OnceCell<Result<(Option<PathBuf>, Members), MapError>>,
}

impl<'a> Classes<'a> {
    /// Without a `project`, the one nearest to `map` is read, and only once a class is met.
    pub fn new(files: &'a dyn Files, map: &'a str, project: Option<&Path>) -> Result<Self, MapError> {
        let given = project.map(|path| read_project(files, path)).transpose()?;
        Ok(Self {
            files,
            map,
            loaded: given.map_or_else(OnceCell::new, |members| Ok((None, members)).into()),
        })
    }

    pub fn members(&self, class: &str) -> Result<Option<&Properties>, MapError> {
        let (_, members) = self.loaded.get_or_init(|| self.read_nearest()).as_ref().map_err(Clone::clone)?;
        Ok(members.get(&class.trim().to_lowercase()))
    }

    /// For the user, if classes came from a project that they did not name.
    pub fn note(&self) -> Option<String> {
        let path = self.loaded.get()?.as_ref().ok()?.0.as_ref()?;
        Some(format!("classes are those of {}; --project names another file", path.display()))
    }

    fn read_nearest(&self) -> Result<(Option<PathBuf>, Members), MapError> {
        let mut defining = Vec::new();
        for path in self.files.nearest(Path::new(self.map), EXTENSION) {
            defining.push((read_project(self.files, &path)?, path));
        }
        defining.retain(|(members, _)| !members.is_empty());
        if let [(_, one), (_, other), ..] = &defining[..] {
            let (one, other) = (one.display(), other.display());
            let cause = format!("its classes may be those of {one} or {other}; choose with --project");
            return Err(MapError::new(self.map, cause));
        }
        Ok(defining.pop().map(|(members, path)| (Some(path), members)).unwrap_or_default())
    }
}

fn read_project(files: &dyn Files, path: &Path) -> Result<Members, MapError> {
    let source = Source::open(files, path)?;
    let text = source.text()?;
    if text.content.trim_start().starts_with('<') {
        return Ok(object_types(&super::root(&text, "objecttypes")?));
    }
    let project = json::root(&text, "project")?;
    // A project may name a file of object types that was never saved.
    let is_saved = |file: &&str| {
        file.to_lowercase().ends_with(".xml") && files.read(&linked_path(&project, file)).is_ok()
    };
    let mut members = match project.get("objecttypesfile").filter(is_saved) {
        Some(file) => read_linked(&project, file, "objecttypes", files, |root| Ok(object_types(root)))?,
        None => Members::new(),
    };
    let declared =
        project.all("propertytype").filter(|entry| entry.keyword("type").as_deref() == Some(CLASS));
    let resolver = Resolver {
        declared: declared.map(|entry| (entry.keyword("name").unwrap_or_default(), entry)).collect(),
        resolved: RefCell::default(),
    };
    for name in resolver.declared.keys() {
        resolver.resolve(name, 0)?;
    }
    members.extend(resolver.resolved.into_inner());
    Ok(members)
}

/// Before Tiled 1.9, the classes of objects and tiles had a file of their own.
fn object_types(root: &Element) -> Members {
    let class = |entry: &Element| {
        let mut members = Properties::default();
        for member in entry.all("property") {
            if let (Some(name), Some(value)) = (member.get("name"), member.get("default")) {
                members.set(name, value);
            }
        }
        (entry.keyword("name").unwrap_or_default(), members)
    };
    root.all("objecttype").map(class).collect()
}

/// Spells out the members that are themselves of a class.
struct Resolver<'a> {
    declared: BTreeMap<String, &'a Element<'a>>,
    resolved: RefCell<Members>,
}

impl Resolver<'_> {
    fn resolve(&self, class: &str, depth: usize) -> Result<Option<Properties>, MapError> {
        let class = class.trim().to_lowercase();
        let Some(entry) = self.declared.get(&class) else { return Ok(None) };
        if let Some(known) = self.resolved.borrow().get(&class) {
            return Ok(Some(known.clone()));
        }
        if depth > DEEPEST {
            return Err(
                entry.fault(format_args!("the class {} holds itself, or nests too deep", quoted(&class)))
            );
        }
        let check = |count: usize| match count {
            0..=MOST_MEMBERS => Ok(()),
            _ => {
                Err(entry.fault(format_args!("the class {} has over {MOST_MEMBERS} members", quoted(&class))))
            }
        };
        check(entry.all("properties").map(|list| list.children.len()).sum())?;
        let mut members = Properties::default();
        members.add_listed(entry, "", &|inner| self.resolve(inner, depth + 1))?;
        check(members.iter().len())?;
        self.resolved.borrow_mut().insert(class, members.clone());
        Ok(Some(members))
    }
}
