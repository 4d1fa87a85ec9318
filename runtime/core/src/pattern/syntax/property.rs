//! The names of Unicode properties. Their characters are the compiler's business.

use std::sync::LazyLock;

use icu_properties::props::{GeneralCategoryGroup, Script};
use icu_properties::{CodePointMapData, PropertyParser};

/// ECMA-262's table of binary properties, with their aliases. Asking ICU for one by name would
/// link the characters of them all.
pub const BINARY_PROPERTIES: &str = "ASCII ASCII_Hex_Digit AHex Alphabetic Alpha Any Assigned \
    Bidi_Control Bidi_C Bidi_Mirrored Bidi_M Case_Ignorable CI Cased Changes_When_Casefolded CWCF \
    Changes_When_Casemapped CWCM Changes_When_Lowercased CWL Changes_When_NFKC_Casefolded CWKCF \
    Changes_When_Titlecased CWT Changes_When_Uppercased CWU Dash Default_Ignorable_Code_Point DI \
    Deprecated Dep Diacritic Dia Emoji Emoji_Component EComp Emoji_Modifier EMod \
    Emoji_Modifier_Base EBase Emoji_Presentation EPres Extended_Pictographic ExtPict Extender Ext \
    Grapheme_Base Gr_Base Grapheme_Extend Gr_Ext Hex_Digit Hex IDS_Binary_Operator IDSB \
    IDS_Trinary_Operator IDST ID_Continue IDC ID_Start IDS Ideographic Ideo Join_Control Join_C \
    Logical_Order_Exception LOE Lowercase Lower Math Noncharacter_Code_Point NChar Pattern_Syntax \
    Pat_Syn Pattern_White_Space Pat_WS Quotation_Mark QMark Radical Regional_Indicator RI \
    Sentence_Terminal STerm Soft_Dotted SD Terminal_Punctuation Term Unified_Ideograph UIdeo \
    Uppercase Upper Variation_Selector VS White_Space WSpace space XID_Continue XIDC XID_Start XIDS";

/// What `\p{..}` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// `General_Category`
    Category(GeneralCategoryGroup),
    /// `Script`
    Script(Script),
    /// `Script_Extensions`
    ScriptExtensions(Script),
    /// One of [`BINARY_PROPERTIES`].
    Binary(&'static str),
}

impl Property {
    /// The property that `text` names between the braces.
    #[must_use]
    pub fn named(text: &str) -> Option<Self> {
        let category = |name| PropertyParser::<GeneralCategoryGroup>::new().get_strict(name);
        match text.split_once('=') {
            Some(("General_Category" | "gc", name)) => category(name).map(Self::Category),
            Some(("Script" | "sc", name)) => script(name).map(Self::Script),
            Some(("Script_Extensions" | "scx", name)) => script(name).map(Self::ScriptExtensions),
            Some(_) => None,
            None => category(text).map(Self::Category).or_else(|| {
                BINARY_PROPERTIES.split(' ').find(|&name| name == text).map(Self::Binary)
            }),
        }
    }
}

/// ICU also knows script codes that no character has, such as `Zmth`. ECMA-262 does not.
fn script(name: &str) -> Option<Script> {
    static IN_USE: LazyLock<Vec<Script>> = LazyLock::new(|| {
        let mut scripts = Vec::new();
        for range in CodePointMapData::<Script>::new().iter_ranges() {
            if !scripts.contains(&range.value) {
                scripts.push(range.value);
            }
        }
        scripts
    });
    PropertyParser::<Script>::new().get_strict(name).filter(|script| IN_USE.contains(script))
}
