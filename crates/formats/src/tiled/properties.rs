//! Custom properties, and how one set is inherited by another.

use std::collections::BTreeMap;

use super::classes::Classes;
use crate::MapError;
use crate::element::Element;

/// The name under which a class is listed among the properties.
pub const CLASS: &str = "class";

/// Values by lower-case name. A member of a class property is `property.member`.
#[derive(Clone, Default)]
pub struct Properties(BTreeMap<String, String>);

impl Properties {
    /// Those that `element` states, and its class.
    pub fn read(element: &Element, classes: &Classes) -> Result<Self, MapError> {
        let mut properties = Self::default();
        if let Some(class) =
            ["class", "type"].iter().find_map(|key| element.get(key).filter(|it| !it.is_empty()))
        {
            properties.set(CLASS, class);
        }
        properties.add_listed(element, "", &|class| Ok(classes.members(class)?.cloned()))?;
        Ok(properties)
    }

    /// Adds the properties that `holder` lists. A file has only those members that differ from their `defaults`.
    pub fn add_listed(
        &mut self,
        holder: &Element,
        prefix: &str,
        defaults: &dyn Fn(&str) -> Result<Option<Self>, MapError>,
    ) -> Result<(), MapError> {
        for property in holder.all("properties").flat_map(|list| list.all("property")) {
            let name = format!("{prefix}{}", property.get("name").unwrap_or_default().trim().to_lowercase());
            self.set(&name, property.get("value").unwrap_or(&property.text));
            let is_class = property.keyword("type").as_deref() == Some(CLASS);
            if let Some(class) = property.get("propertytype").filter(|_| is_class) {
                for (member, value) in defaults(class)?.unwrap_or_default().0 {
                    self.0.entry(format!("{name}.{member}")).or_insert(value);
                }
            }
            if !property.children.is_empty() {
                self.add_listed(property, &format!("{name}."), defaults)?;
            }
        }
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.0.insert(name.trim().to_lowercase(), value.trim().to_owned());
    }

    /// These, and those of `inherited` that they do not override. A class property is overridden whole.
    pub fn over(mut self, inherited: &Self) -> Self {
        let is_overridden = |name: &str| {
            self.0.contains_key(name)
                || name.match_indices('.').any(|(end, _)| self.0.contains_key(&name[..end]))
        };
        let kept: Vec<_> = inherited.iter().filter(|(name, _)| !is_overridden(name)).collect();
        self.0.extend(kept.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())));
        self
    }

    /// These, over the members of their class.
    pub fn over_class(self, classes: &Classes) -> Result<Self, MapError> {
        let members = self.0.get(CLASS).map(|class| classes.members(class)).transpose()?.flatten();
        Ok(match members {
            Some(members) => self.over(members),
            None => self,
        })
    }

    /// The value of the property `name`, or failing that, of each member of that name.
    pub fn values<'a>(&'a self, name: &str) -> Vec<&'a str> {
        if let Some(value) = self.0.get(name) {
            return vec![value];
        }
        let is_member = |path: &str| path.strip_suffix(name).is_some_and(|owner| owner.ends_with('.'));
        self.iter().filter(|(path, _)| is_member(path)).map(|(_, value)| value).collect()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}
