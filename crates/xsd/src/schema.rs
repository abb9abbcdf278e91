//! A compiled schema, and the choice of XSD version that compiling makes.

use std::sync::{Arc, OnceLock};

use xmlproof_datatypes::Version;
use xmlproof_diagnostics::Diagnostics;
use xmlproof_xml::Source;

use crate::components::{Components, ElementId, TypeId};
use crate::content::ContentModel;
use crate::load::{Files, Loaded, Resolver, load};
use crate::validate::{Plan, ScopePlan, TemplatePool, ValidateOptions, Validator};
use crate::{build, check};

/// A schema file that a document names for a namespace, in `xsi:schemaLocation` or `xsi:noNamespaceSchemaLocation`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hint {
    /// The namespace; empty for none.
    pub namespace: String,
    /// The file, as the [`Resolver`] knows it: see [`resolve_location`](crate::resolve_location).
    pub path: String,
}

/// How to compile a schema.
#[derive(Clone, Debug, Default)]
pub struct CompileOptions {
    /// The version to hold the schema to, strictly. Without one it is read as 1.0, or as 1.1 if it needs that, and
    /// the slips that the common validators all accept are only warnings.
    pub version: Option<Version>,
    /// Further files. Each is added if it exists and nothing before it covers its namespace.
    pub hints: Vec<Hint>,
}

/// The result of compiling.
#[derive(Clone, Debug)]
pub struct Compilation {
    /// The schema, unless it has an error.
    pub schema: Option<Schema>,
    /// The schema as far as it could be understood, errors or not. It serves completion and import, not verdicts.
    pub lenient: Schema,
    /// Its errors and warnings.
    pub diagnostics: Diagnostics,
    /// The version that it was read as.
    pub version: Version,
}

/// A schema, ready to validate documents. It is immutable, and cheap to clone and to share between threads.
#[derive(Clone)]
pub struct Schema(Arc<Compiled>);

/// A document uses few of a large schema's types, so the tables of each are made when it is first met.
struct Compiled {
    components: Components,
    plans: Vec<OnceLock<Box<Plan>>>,
    scopes: Vec<OnceLock<Box<ScopePlan>>>,
    templates: TemplatePool,
}

impl std::fmt::Debug for Schema {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let paths = self.components().sources.files.iter().map(|file| &file.path);
        formatter.debug_tuple("Schema").field(&self.version()).field(&paths.collect::<Vec<_>>()).finish()
    }
}

impl Schema {
    /// Compiles the `entries` and all that they include and import into one schema.
    pub fn compile(entries: &[&str], resolver: &dyn Resolver, options: &CompileOptions) -> Compilation {
        let load_as = |version| load(entries, resolver, options, version);
        if let Some(version) = options.version {
            return Self::finish(load_as(version), version, true);
        }
        let loaded = load_as(Version::V1_0);
        if loaded.findings.wants_1_1 {
            return Self::finish(load_as(Version::V1_1), Version::V1_1, false);
        }
        let older = Self::finish(loaded, Version::V1_0, false);
        if older.schema.is_some() {
            return older;
        }
        let newer = Self::finish(load_as(Version::V1_1), Version::V1_1, false);
        if newer.diagnostics.error_count < older.diagnostics.error_count { newer } else { older }
    }

    /// Compiles a schema that is one file, which diagnostics call `schema.xsd`.
    pub fn parse<'a>(xsd: impl Into<Source<'a>>) -> Result<Self, Diagnostics> {
        let Compilation { schema, diagnostics, .. } =
            Self::compile(&["schema.xsd"], &Files::from_iter([("schema.xsd", xsd)]), &CompileOptions::default());
        schema.ok_or(diagnostics)
    }

    fn finish(loaded: Loaded, version: Version, is_strict: bool) -> Compilation {
        let (components, pending, mut findings) = build::build(loaded, version, is_strict);
        check::check(&components, &pending, is_strict, &mut findings);
        let plans = components.type_ids().map(|_| OnceLock::new()).collect();
        let scopes = components.element_ids().map(|_| OnceLock::new()).collect();
        let lenient = Self(Arc::new(Compiled { components, plans, scopes, templates: TemplatePool::default() }));
        let diagnostics = findings.finish();
        Compilation { schema: diagnostics.is_valid().then(|| lenient.clone()), lenient, diagnostics, version }
    }

    /// Its declarations and definitions.
    #[inline]
    pub fn components(&self) -> &Components {
        &self.0.components
    }

    /// The version of XSD that it was read as.
    pub fn version(&self) -> Version {
        self.components().version
    }

    /// Whether one of its files is for the namespace `uri`, which is empty for none.
    pub fn covers(&self, uri: &str) -> bool {
        self.components().target_namespaces.contains(&self.components().names.find_namespace(uri))
    }

    /// The children that a type allows. For a simple or empty type that is none.
    pub fn model(&self, type_id: TypeId) -> &ContentModel {
        &self.plan(type_id).model
    }

    /// A validator for the document that diagnostics will call `file`.
    pub fn validator(&self, file: impl Into<Arc<str>>, options: &ValidateOptions) -> Validator {
        Validator::new(self.clone(), file.into(), options)
    }

    /// Validates a whole document.
    pub fn validate<'a>(&self, file: impl Into<Arc<str>>, source: impl Into<Source<'a>>) -> Diagnostics {
        self.validator(file, &ValidateOptions::default()).validate(source)
    }

    #[inline]
    pub(crate) fn plan(&self, type_id: TypeId) -> &Plan {
        self.0.plans[type_id.index()].get_or_init(|| Box::new(Plan::new(self.components(), type_id)))
    }

    pub(crate) fn template_pool(&self) -> &TemplatePool {
        &self.0.templates
    }

    pub(crate) fn scope_plan(&self, element: ElementId) -> &ScopePlan {
        self.0.scopes[element.index()].get_or_init(|| Box::new(ScopePlan::new(self.components(), element)))
    }
}
