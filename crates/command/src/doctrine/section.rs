//! Declares a section of the doctrine, so that each setting's meaning, type and default stand together.

macro_rules! section {
    ($(#[$doc:meta])+ $name:ident $($(#[$field_doc:meta])+ $field:ident: $type:ty = $default:expr,)*) => {
        $(#[$doc])+
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct $name {
            $($(#[$field_doc])+ pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

pub(super) use section;
