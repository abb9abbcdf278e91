//! Every limit on input. Each is listed in `docs/limits.md` and named by the message that enforces it.

const MB: usize = 1_000_000;

/// How deeply XML elements and JSON values may nest.
pub const NESTING: usize = 10_000;
/// Bytes that entity references may always expand to in one document.
pub const ENTITY_EXPANSION_BYTES: usize = 10 * MB;
/// Past [`ENTITY_EXPANSION_BYTES`], expansion may still reach this multiple of the bytes read.
pub const ENTITY_EXPANSION_FACTOR: usize = 10;
/// Bytes in one value, one tag or one row.
pub const VALUE_BYTES: usize = 256 * MB;
/// Files in a schema set or an unpacked zip.
pub const FILE_SET_COUNT: usize = 5_000;
/// Bytes in a schema set or an unpacked zip.
pub const FILE_SET_BYTES: usize = 256 * MB;
/// How deeply a schema document may nest, and how long a chain of definitions may be.
pub const SCHEMA_NESTING: usize = 256;
/// Particles in one content model, once its group references are expanded; and attributes of one type.
pub const CONTENT_MODEL_PARTICLES: usize = 100_000;
/// Attributes of all types and attribute groups of a schema together, counting those that they inherit or refer to.
pub const SCHEMA_ATTRIBUTES: usize = 2_000_000;
/// Diagnostics kept per document by default. The rest are only counted.
pub const DIAGNOSTICS_KEPT: usize = 1_000;
/// Bytes of the largest file that the page opens in an editor.
pub const EDITOR_BYTES: usize = 5 * MB;
/// Bytes in a share link once it is unpacked.
pub const SHARE_LINK_BYTES: usize = 16 * MB;
/// Seconds that one SQL rule may run.
pub const SQL_RULE_SECONDS: u64 = 60;
/// Bytes of memory that SQL rules may use, beyond the room for the records.
pub const SQL_MEMORY_BYTES: usize = 1_000 * MB;
/// How deeply an XPath expression may nest.
pub const XPATH_NESTING: usize = 64;
/// Steps that an XSD assertion, a query, or all the rules of a set for one document may always take.
pub const XPATH_STEPS: u64 = 100_000_000;
/// Further steps for each node or byte that they can see.
pub const XPATH_STEPS_PER_NODE: u64 = 1_000;
/// Items in one XPath sequence, beyond the size of its input.
pub const XPATH_ITEMS: usize = 1_000_000;
/// How deeply the maps, arrays and functions of XPath may hold one another.
pub const XPATH_VALUE_NESTING: usize = 256;
/// Bytes of stack for the calls of functions in XPath and in rules, and for variables that depend on others.
pub const XPATH_STACK_BYTES: usize = 700_000;
/// Nodes other than text in a document that rules or a query run on, or under one assertion.
pub const TREE_NODES: usize = 20_000_000;
/// Bytes in such a document.
pub const TREE_BYTES: usize = 512 * MB;
/// How deeply a rule file may nest, and how long a chain of its includes or extensions may be.
pub const RULES_NESTING: usize = 64;
/// Elements of a rule set, counting those that are included or extended at each place.
pub const RULES_ELEMENTS: usize = 500_000;
/// Bytes of all the expressions of a rule set, once parameters are put in.
pub const RULES_EXPRESSION_BYTES: usize = 16 * MB;
/// Variables that a rule set declares outside its rules, and as many in one rule or function.
pub const RULES_VARIABLES: usize = 10_000;
/// Digits in a number that XPath multiplies or divides.
pub const XPATH_OPERAND_DIGITS: usize = 2_000;
/// Bytes of memory for one regular expression in XPath, and as many for the record of its groups.
pub const XPATH_REGEX_BYTES: usize = 32 * MB;
/// Digits in a year.
pub const YEAR_DIGITS: usize = 18;
/// Digits of a fraction of a second that are compared. A value may have more.
pub const SECOND_FRACTION_DIGITS: usize = 18;
/// How deeply the lists and mappings of a contract may nest.
pub const CONTRACT_NESTING: usize = 240;
/// Bytes of memory that the YAML aliases of a contract may expand to.
pub const CONTRACT_ALIAS_BYTES: usize = 64 * MB;
/// How deeply the data may nest the shared types of a contract.
pub const CONTRACT_TYPE_NESTING: usize = 256;
/// Properties of a contract, counting those of a shared type at each place where the data uses it.
pub const CONTRACT_PROPERTIES: usize = 250_000;
/// Properties up to which import writes a shared type out at each use by default. Beyond that it describes each once.
pub const IMPORT_PROPERTIES: usize = 500;
/// Characters and classes in one pattern, once its counted repeats are written out.
pub const PATTERN_SIZE: u64 = 100_000;
/// How deeply groups and subtractions may nest in a pattern.
pub const PATTERN_NESTING: usize = 100;
/// Attempts that one value may need against the members of a restricted union.
pub const UNION_ATTEMPTS: u64 = 10_000;
/// Bytes of an element that are held back while a stream is formatted, in case it turns out to hold text.
pub const FORMAT_LOOKAHEAD_BYTES: usize = 4 * MB;
/// Elements and attributes in a generated sample.
pub const SAMPLE_NODES: usize = 100_000;
/// Ways to count the children seen so far that are followed at once, where nested repeats leave that open.
pub const WAYS_TO_COUNT: usize = 32;
/// Matches of key selectors among the open elements, where nested scopes each select all that is in them.
pub const KEY_SELECTIONS: usize = 100_000;
/// Members of a union inside another, counting those of the unions among them.
pub const UNION_MEMBERS: usize = 10_000;
/// Different paths of elements and attributes in the documents of one table, whose columns then fit a spreadsheet.
pub const TABLE_PATHS: usize = 16_000;
/// How deeply the documents of a table may nest.
pub const TABLE_NESTING: usize = 100;
