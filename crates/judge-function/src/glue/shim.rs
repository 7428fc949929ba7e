//! The Rust half of the glue: a crate that depends on the solution under the name `solution`.
//! In it, `aN` is the argument at place `N`, and `slots[N]` is its address.

use super::{Route, callback_name, export_name};
use crate::model::{CppType, Kind, Receiver, RustFunction, RustType};
use crate::pairing::{Call, Crossing, Length, Pair, Pairing, Param, Role};
use itertools::Itertools;

const PRELUDE: &str = include_str!("../../runtime/shim.rs");
const NATIVE_PRELUDE: &str = include_str!("../../runtime/native.rs");

/// The statements for one argument.
#[derive(Default)]
struct Steps {
    before: String,
    after: String,
}

pub(crate) fn shim(pairing: &Pairing, route: Route) -> String {
    let mut parts = match route {
        Route::Native => vec![PRELUDE.to_owned(), NATIVE_PRELUDE.into()],
        Route::File => vec![format!("#![no_main]\n{PRELUDE}")],
    };
    for (cpp, rust) in &pairing.paired_structs {
        let bytes = pairing.cpp_structs[cpp].bytes;
        parts.push(format!(
            "const _: () = assert!(std::mem::size_of::<solution::{rust}>() == {bytes});"
        ));
    }
    parts.extend(pairing.state.iter().map(|state| {
        format!("static mut STATE: RefCell<Option<{}>> = RefCell::new(None);", state.qualified())
    }));
    let exports = pairing.calls.iter().enumerate();
    parts.extend(exports.map(|(number, call)| export(number, call, pairing, route)));
    let mut numbers = 0..;
    for (path, callbacks) in &pairing.callbacks {
        let methods = callbacks
            .iter()
            .zip(&mut numbers)
            .map(|(pair, number)| callback(number, pair, pairing));
        parts.push(format!("impl solution::{path} for Grader {{\n{}\n}}", methods.format("\n")));
    }
    let imports = (0..numbers.start)
        .map(|number| format!("fn {}(slots: *mut Address);", callback_name(number)));
    let module =
        if route == Route::File { "#[link(wasm_import_module = \"judge-callback\")]" } else { "" };
    parts.push(format!("{module}\nextern \"C\" {{ {} }}\n", imports.format(" ")));
    parts.join("\n")
}

fn export(number: usize, call: &Call, pairing: &Pairing, route: Route) -> String {
    let Call { pair, role, grader } = call;
    let slot_count = pair.crossings.len() + 1;
    // A length needs the scalars, so they come first.
    let params = pair.params().sorted_by_key(|param| param.crossing != Crossing::Value);
    let steps = params.map(|param| received(&param, pair)).collect_vec();
    let arguments = pair.params().map(|Param { at, rust, crossing, .. }| match crossing {
        Crossing::InPlace | Crossing::Slice | Crossing::Text => format!("a{at}"),
        _ => format!("{}a{at}", borrow_as(&rust.ty)),
    });
    let grader = grader.iter().map(|ty| format!("{}Grader", borrow_as(ty)));
    let (name, arguments) = (&pair.rust.name, arguments.chain(grader).join(", "));
    let state = pairing.state.as_ref().map(RustType::qualified).unwrap_or_default();
    let unready =
        format!("\"the grader calls `{}` before `init` has returned\"", pair.rust.plain_name());
    let or_panic = format!("unwrap_or_else(|_| reentered({:?}))", pair.rust.plain_name());
    // The old state goes first, so that two never take memory at once.
    let clear = "*STATE.try_borrow_mut().unwrap_or_else(|_| restarted()) = None;";
    let call = match (role, pair.rust.receiver) {
        (Role::Free, _) => format!("let result = solution::{name}({arguments});"),
        (Role::Init, _) => {
            format!("{clear} STATE.replace(Some({state}::{name}({arguments})));")
        }
        (Role::InitWithResult, _) => format!(
            "{clear} let (state, result) = {state}::{name}({arguments}); STATE.replace(Some(state));"
        ),
        (Role::Method, Receiver::None) => format!("let result = {state}::{name}({arguments});"),
        (Role::Method, Receiver::Shared) => format!(
            "let state = STATE.try_borrow().{or_panic};\n\
             let result = {state}::{name}(state.as_ref().expect({unready}), {arguments});"
        ),
        (Role::Method, _) => format!(
            "let mut state = STATE.try_borrow_mut().{or_panic};\n\
             let result = {state}::{name}(state.as_mut().expect({unready}), {arguments});"
        ),
    };
    let reply = match &pair.cpp.result {
        CppType::Void => String::new(),
        cpp => reply(cpp, &pair.rust.result, "result", slot_count - 1, &result_place(&pair.rust)),
    };
    let body = format!(
        "{{\n{}\n{call}\n{reply}\n{}\n}}",
        steps.iter().map(|steps| &steps.before).format("\n"),
        steps.iter().map(|steps| &steps.after).format("\n"),
    );
    let body = if route == Route::Native { format!("{{ guarded(|| {body}) }}") } else { body };
    let name = export_name(number);
    format!(
        "#[no_mangle]\nunsafe extern \"C\" fn {name}(slots: &mut [Address; {slot_count}]) {body}"
    )
}

/// An argument that the judge passes.
fn received(param: &Param, pair: &Pair) -> Steps {
    let (at, rust, place) = (param.at, &param.rust.ty, param_place(param, &pair.rust));
    let (slot, owned, declared) = (format!("slots[{at}]"), rust.owned(), rust.qualified());
    let room = room(param, &place).unwrap_or_else(|| "usize::MAX".into());
    let (cpp, borrow) = (param.cpp.ty.value(), borrow_as(rust));
    let (value, after) = match param.crossing {
        Crossing::Value => {
            (format!("read::<{}, _>({slot}, {place})", wire(cpp, rust)), String::new())
        }
        Crossing::ValueAndBack => (
            format!("read::<{}, _>({slot}, {place})", wire(cpp, rust)),
            reply(cpp, &owned, &format!("a{at}"), at, &place),
        ),
        Crossing::TextOut => (
            "String::new()".into(),
            format!(
                "a{at}.push('\\0'); copy_out::<u8, _>(a{at}.as_bytes(), {slot}, {room}, {place});"
            ),
        ),
        Crossing::ItemsOut => (
            "Vec::new()".into(),
            format!("copy_out::<{}, _>(&a{at}, {slot}, {room}, {place});", item_wire(cpp, rust)),
        ),
        Crossing::InPlace | Crossing::Slice | Crossing::Text => {
            let value = match param.crossing {
                Crossing::InPlace => format!("{borrow}*not_null({slot}, {place})"),
                Crossing::Slice => format!("{borrow}*items({slot}, {room}, {place})"),
                _ => text_as(rust, &format!("up_to_zero({slot}, {room}, {place})"), &place),
            };
            return Steps {
                before: format!("let a{at}: {declared} = {value};"),
                ..Steps::default()
            };
        }
    };
    Steps { before: format!("let mut a{at}: {} = {value};", owned.qualified()), after }
}

fn text_as(rust: &RustType, bytes: &str, place: &str) -> String {
    match rust.referent().0 {
        RustType::Slice(_) => bytes.into(),
        RustType::Str => format!("utf8({bytes}, {place})"),
        _ => format!("{}String::from(utf8({bytes}, {place}))", borrow_as(rust)),
    }
}

/// Hands the variable `value` to the judge, through the slot `at`.
fn reply(cpp: &CppType, rust: &RustType, value: &str, at: usize, place: &str) -> String {
    let (types, value) = (write_types(cpp, rust), borrowed(value, rust));
    if cpp.is_container() {
        format!(
            "{{ static mut STREAM: Vec<u8> = Vec::new();\n\
             slots[{at}] = send::<{types}>({value}, &mut STREAM, {place}); }}"
        )
    } else {
        format!("write::<{types}>({value}, slots[{at}], {place});")
    }
}

fn callback(number: usize, pair: &Pair, pairing: &Pairing) -> String {
    let RustFunction { name, receiver, result, .. } = &pair.rust;
    let receiver = match receiver {
        Receiver::None => "",
        Receiver::Shared => "&self, ",
        Receiver::Mutable => "&mut self, ",
        Receiver::Owned => "self, ",
    };
    let params = pair.params().map(|param| format!("a{}: {}", param.at, param.rust.ty.qualified()));
    let steps = pair.params().map(|param| sent(&param, pair, pairing)).collect_vec();
    let last = pair.crossings.len();
    let value = match &pair.cpp.result {
        CppType::Void => String::new(),
        cpp => {
            format!("read::<{}, _>(slots[{last}], {})", wire(cpp, result), result_place(&pair.rust))
        }
    };
    format!(
        "fn {name}({receiver}{params}) -> {result} {{ unsafe {{\n\
         let mut slots: [Address; {last} + 1] = [ptr::null_mut(); {last} + 1];\n\
         let mut result = [0u64; {words}]; slots[{last}] = result.as_mut_ptr().cast();\n\
         {before}\n{import}(slots.as_mut_ptr());\n{after}\n{value}\n}} }}",
        params = params.format(", "),
        result = result.qualified(),
        words = bytes(&pair.cpp.result, pairing).div_ceil(8),
        before = steps.iter().map(|steps| &steps.before).format("\n"),
        import = callback_name(number),
        after = steps.iter().map(|steps| &steps.after).format("\n"),
    )
}

/// An argument that the solution passes to the grader.
fn sent(param: &Param, pair: &Pair, pairing: &Pairing) -> Steps {
    let (at, rust, place) = (param.at, &param.rust.ty, param_place(param, &pair.rust));
    let (argument, slot, cpp) = (format!("a{at}"), format!("slots[{at}]"), param.cpp.ty.value());
    let known_room = room(param, &place);
    let room = known_room.as_deref().unwrap_or("0");
    let in_buffer =
        |buffer: String| format!("let mut b{at} = {buffer}; {slot} = b{at}.as_mut_ptr().cast();");
    let unless = |is_unchanged: String| {
        format!("if !{is_unchanged} {{ lost_write({place}, {:?}); }}", writable_type(param))
    };
    let lend = |value: &str, spare: &str| {
        (in_buffer(format!("Loan::new({value}, {spare})")), unless(format!("b{at}.is_unchanged()")))
    };
    let (before, after) = match param.crossing {
        Crossing::Value | Crossing::ValueAndBack => {
            let (types, value) = (write_types(cpp, rust), borrowed(&argument, rust));
            let before = if cpp.is_container() {
                format!(
                    "let mut b{at} = Vec::new(); {slot} = send::<{types}>({value}, &mut b{at}, {place});"
                )
            } else {
                let buffer = in_buffer(format!("[0u64; {}]", bytes(cpp, pairing).div_ceil(8)));
                format!("{buffer} write::<{types}>({value}, {slot}, {place});")
            };
            let new = format!(
                "read::<{}, {}>({slot}, {place})",
                wire(cpp, rust),
                rust.owned().qualified()
            );
            let is_lent = param.is_writable() && matches!(param.cpp.ty, CppType::Reference(_));
            let after = match (param.crossing, rust.referent().0) {
                (Crossing::Value, _) if is_lent && cpp.is_container() => {
                    unless(format!("{slot}.is_null()"))
                }
                (Crossing::Value, _) if is_lent => {
                    let (lent, after) = lend(&format!("&b{at}"), "0");
                    return Steps { before: before + &lent, after };
                }
                (Crossing::Value, _) => String::new(),
                (_, RustType::Slice(_)) => format!("{argument}.swap_with_slice(&mut {new});"),
                _ => format!("*{argument} = {new};"),
            };
            (before, after)
        }
        Crossing::InPlace | Crossing::Slice => {
            let (pass, after) = match rust.referent().1 {
                true => (format!("{slot} = ptr::from_mut({argument}).cast();"), String::new()),
                false if param.is_writable() => lend(&argument, "0"),
                false => (
                    format!("{slot} = ptr::from_ref({argument}).cast_mut().cast();"),
                    String::new(),
                ),
            };
            let check = param.length.map(|_| format!("at_least({argument}, {room}, {place}); "));
            (check.unwrap_or_default() + &pass, after)
        }
        Crossing::Text => {
            let text = format!("terminated({argument}.as_ref(), {room})");
            let spare = if known_room.is_some() { "0" } else { "SPARE_BYTES" };
            let (pass, after) = match param.is_writable() {
                true => lend(&format!("&*{text}"), spare),
                false => (in_buffer(text), String::new()),
            };
            let check =
                param.cpp.bound.map(|bound| format!("fit({argument}.len(), {bound}, {place}); "));
            (check.unwrap_or_default() + &pass, after)
        }
        Crossing::TextOut => (
            in_buffer(format!("room({room} + 1)")),
            format!("*{argument} = utf8(up_to_zero({slot}, {room} + 1, {place}), {place}).into();"),
        ),
        Crossing::ItemsOut => (
            in_buffer(format!("room({room} * {})", bytes(pointee(cpp), pairing))),
            format!(
                "*{argument} = copy_in::<{}, _>({slot}, {room}, {place});",
                item_wire(cpp, rust)
            ),
        ),
    };
    Steps { before, after }
}

/// What the trait must take to get the grader's writes.
fn writable_type(param: &Param) -> String {
    match (param.crossing, param.cpp.bound) {
        (Crossing::Text, Some(bound)) => {
            format!("`&mut String`, or `&mut [u8; {bound}]` if the grader reads it too")
        }
        (Crossing::Text, None) => {
            "`&mut String`, or `&mut [u8]` if the grader reads it too, with a `lengths` entry"
                .into()
        }
        (Crossing::Value, _) => format!("`&mut {}`", param.rust.ty.owned()),
        _ => format!("`&mut {}`", param.rust.ty.referent().0),
    }
}

/// An expression for the number of items in an array, if anything tells it.
fn room(param: &Param, place: &str) -> Option<String> {
    let bound = param.cpp.bound.map(|bound| bound.to_string());
    let Some(length) = param.length else { return bound };
    Some(format!(
        "length({}, {}, {place})",
        formula(length),
        bound.as_deref().unwrap_or("usize::MAX")
    ))
}

fn formula(length: &Length) -> String {
    match length {
        Length::Number(number) => format!("{number}i64"),
        Length::Param(at) => format!("(a{at} as i64)"),
        Length::Operation(left, sign, right) => {
            format!("({} {sign} {})", formula(left), formula(right))
        }
    }
}

/// The prelude's type that converts between these two.
fn wire(cpp: &CppType, rust: &RustType) -> String {
    match (cpp, rust.referent().0) {
        (CppType::Scalar(cpp), RustType::Scalar(rust)) => match cpp.kind {
            Kind::Bool => "Bytes",
            Kind::Char if rust.kind == Kind::Char => "Ascii",
            Kind::Char if rust.name != "u8" => "i8",
            _ => cpp.rust_twin().name,
        }
        .into(),
        (CppType::String, RustType::String | RustType::Str) => "Text".into(),
        (CppType::String, _) => "List<u8>".into(),
        (CppType::Vector(cpp), RustType::Vec(rust) | RustType::Slice(rust)) => {
            format!("List<{}>", wire(cpp, rust))
        }
        (CppType::Pair(cpp), RustType::Tuple(rust)) => {
            format!("({})", cpp.iter().zip(rust).map(|(cpp, rust)| wire(cpp, rust)).format(", "))
        }
        _ => "Bytes".into(),
    }
}

/// The type in which one item crosses, when a `&mut Vec` is copied out to a `T[]`.
fn item_wire(cpp: &CppType, rust: &RustType) -> String {
    let RustType::Vec(item) = rust.referent().0 else { unreachable!("only a `Vec` is copied out") };
    wire(pointee(cpp), item)
}

fn pointee(cpp: &CppType) -> &CppType {
    if let CppType::Pointer(item) = cpp { item.without_const() } else { cpp }
}

/// The type arguments of `write` and `send`.
fn write_types(cpp: &CppType, rust: &RustType) -> String {
    format!("{}, {}", wire(cpp, rust), rust.referent().0.qualified())
}

/// 0 for a container, which is not passed in place.
fn bytes(cpp: &CppType, pairing: &Pairing) -> usize {
    cpp.layout(&pairing.cpp_structs).map_or(0, |(bytes, _)| bytes)
}

fn borrow_as(rust: &RustType) -> &'static str {
    match rust {
        RustType::Reference { is_mut: true, .. } => "&mut ",
        RustType::Reference { .. } => "&",
        _ => "",
    }
}

fn borrowed(variable: &str, ty: &RustType) -> String {
    if borrow_as(ty).is_empty() { format!("&{variable}") } else { format!("&*{variable}") }
}

fn param_place(param: &Param, function: &RustFunction) -> String {
    format!("\"`{}` of `{}`\"", param.rust.name, function.plain_name())
}

fn result_place(function: &RustFunction) -> String {
    format!("\"the result of `{}`\"", function.plain_name())
}
