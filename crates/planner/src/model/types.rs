//! The type hierarchy, and the objects of each type.

use super::{Object, ObjectId, TypeId};

#[derive(Clone, Debug)]
struct Type {
    /// For a union, its whole `(either ...)` form.
    name: String,
    parents: Vec<TypeId>,
    /// Whether each type, by index, is this one or above it. Missing entries are false.
    ancestors: Vec<bool>,
    members: Vec<ObjectId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Types(Vec<Type>);

impl Types {
    pub fn new() -> Self {
        let mut types = Self(Vec::new());
        types.add("object".to_owned());
        types
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.0.len() as u32).map(TypeId)
    }

    pub fn add(&mut self, name: String) -> TypeId {
        let id = self.0.len();
        let ancestors = (0..=id).map(|other| other == 0 || other == id).collect();
        self.0.push(Type { name, parents: Vec::new(), ancestors, members: Vec::new() });
        TypeId(id as u32)
    }

    /// Adds the type of the objects that have any of `options`.
    pub fn add_union(&mut self, name: String, options: &[TypeId]) -> TypeId {
        let union = self.add(name);
        options.iter().for_each(|&option| self.inherit(option, union));
        union
    }

    pub fn add_parent(&mut self, child: TypeId, parent: TypeId) {
        if !self.is_subtype(child, parent) {
            self.0[child.index()].parents.push(parent);
            self.inherit(child, parent);
        }
    }

    fn inherit(&mut self, child: TypeId, parent: TypeId) {
        let above = self.0[parent.index()].ancestors.clone();
        for below in self.0.iter_mut().filter(|kind| kind.ancestors.get(child.index()) == Some(&true)) {
            below.ancestors.resize(below.ancestors.len().max(above.len()), false);
            below.ancestors.iter_mut().zip(&above).for_each(|(own, inherited)| *own |= inherited);
        }
    }

    pub fn name(&self, kind: TypeId) -> &str {
        &self.0[kind.index()].name
    }

    pub fn is_union(&self, kind: TypeId) -> bool {
        self.name(kind).starts_with('(')
    }

    pub fn parents(&self, kind: TypeId) -> &[TypeId] {
        &self.0[kind.index()].parents
    }

    pub fn is_subtype(&self, kind: TypeId, of: TypeId) -> bool {
        self.0[kind.index()].ancestors.get(of.index()) == Some(&true)
    }

    /// Whether some type lies under both.
    pub fn overlap(&self, a: TypeId, b: TypeId) -> bool {
        self.is_subtype(a, b) || self.ids().any(|kind| self.is_subtype(kind, a) && self.is_subtype(kind, b))
    }

    pub fn members(&self, kind: TypeId) -> &[ObjectId] {
        &self.0[kind.index()].members
    }

    /// Lists the members of each type, once all objects are known.
    pub fn enrol(&mut self, objects: &[Object]) {
        for kind in self.ids() {
            let belongs =
                |id: &ObjectId| objects[id.index()].types.iter().any(|&own| self.is_subtype(own, kind));
            self.0[kind.index()].members = (0..objects.len() as u32).map(ObjectId).filter(belongs).collect();
        }
    }
}
