//! Writes random modules that stress the translator: mixed widths and signs inside one
//! expression, and effects and branches in the middle of one.
//!
//! The modules end, stay inside their memory, and never show a NaN's bits.

use fastrand::Rng;
use itertools::Itertools;

pub(super) const FUNCTIONS: usize = 25;
const TYPES: [&str; 4] = ["i32", "i64", "f32", "f64"];
const DEPTH: u32 = 5;

/// Exports `f0`, `f1`, ... of type `(i32, i64) -> (i64, i32)`, and `state`, which hashes the rest.
/// `address` is the type of the memory's addresses.
pub(super) fn module(rng: &mut Rng, address: &str) -> String {
    let data = (0..300).map(|_| format!("\\{:02x}", rng.u8(..) * u8::from(rng.bool()))).join("");
    let widen = if address == "i64" { "i64.extend_i32_u" } else { "" };
    let functions =
        (0..FUNCTIONS).map(|index| Generator { rng, index, widen }.function()).join("\n");
    let globals = TYPES.map(|ty| format!("(global ${ty} (mut {ty}) ({ty}.const 7))")).join(" ");
    let tamers = ["f32", "f64"].map(|ty| {
        format!(
            "(func $tame_{ty} (param {ty}) (result {ty})
               (select (local.get 0) ({ty}.const 1) ({ty}.eq (local.get 0) (local.get 0))))"
        )
    });
    format!(
        r#"(module
          (type $pair (func (param i32 i64) (result i64 i32)))
          (memory {address} 1) (data ({address}.const 5) "{data}") {globals}
          (table funcref (elem $f0 $f1))
          (func (export "state") (param i32 i64) (result i64 i32)
            (local.set 0 (i32.const 600))
            (loop
              (local.set 1 (i64.add (i64.mul (local.get 1) (i64.const 31)) (i64.load (block (result {address}) local.get 0 {widen}))))
              (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))
            (i64.xor (local.get 1) (global.get $i64)) (global.get $i32))
          {} {functions})"#,
        tamers.join("\n")
    )
}

pub(super) fn interesting_bits(rng: &mut Rng) -> u64 {
    let bits = match rng.u8(..4) {
        0 => rng.u64(..70),
        1 => (1 << [7, 8, 15, 16, 31, 32, 63][rng.usize(..7)]) - rng.u64(..2),
        _ => rng.u64(..) >> rng.u32(..64),
    };
    if rng.u8(..3) == 0 { bits.wrapping_neg() } else { bits }
}

struct Generator<'a> {
    rng: &'a mut Rng,
    index: usize,
    /// Turns an `i32` into an address.
    widen: &'static str,
}

impl Generator<'_> {
    fn function(&mut self) -> String {
        let statements = (0..3).map(|_| self.statement(DEPTH)).join("\n");
        let (index, results) = (self.index, self.values(&["i64", "i32"], DEPTH));
        format!(
            r#"(func $f{index} (export "f{index}")
              (param $i32_0 i32) (param $i64_0 i64) (result i64 i32)
              (local $i32_1 i32) (local $i64_1 i64) (local $f32_0 f32) (local $f32_1 f32)
              (local $f64_0 f64) (local $f64_1 f64) (local $fuel i32)
              {statements} {results})"#
        )
    }

    fn pick(&mut self, words: &'static str) -> &'static str {
        self.rng.choice(words.split(' ').collect_vec()).unwrap()
    }

    fn values(&mut self, types: &[&'static str], depth: u32) -> String {
        types.iter().map(|ty| self.value(ty, depth)).join(" ")
    }

    /// Code that pushes one value.
    fn value(&mut self, ty: &'static str, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        match self.rng.u8(..20) {
            0 => self.leaf(ty),
            1 => format!("{} local.tee ${ty}_{}", self.value(ty, depth), self.rng.u8(..2)),
            2 => format!("{} {}", self.value(ty, depth), self.statement(depth)),
            3 => format!("{} select", self.values(&[ty, ty, "i32"], depth)),
            4 | 5 => self.control(ty, depth),
            _ if ty.starts_with('f') => self.float(ty, depth),
            _ => self.integer(ty, depth),
        }
    }

    fn leaf(&mut self, ty: &str) -> String {
        let bits = interesting_bits(self.rng);
        match (self.rng.u8(..6), ty) {
            (0, _) => format!("global.get ${ty}"),
            (1..=3, _) => format!("local.get ${ty}_{}", self.rng.u8(..2)),
            (_, "i32") => format!("i32.const {}", bits as i32),
            (_, "i64") => format!("i64.const {}", bits as i64),
            _ => format!("{ty}.const {}e{}", bits as i64, self.rng.i8(-3..3)),
        }
    }

    fn control(&mut self, ty: &'static str, depth: u32) -> String {
        let [a, b, c] = [(); 3].map(|()| self.value(ty, depth));
        let test = self.value("i32", depth);
        let mix = format!("{ty}.sub");
        match self.rng.u8(..6) {
            0 => format!("{test} if (result {ty}) {a} else {b} end"),
            1 => format!("{a} {test} if (param {ty}) (result {ty}) {b} {mix} end"),
            2 => format!("block (result {ty}) {a} {b} {test} br_if 0 {mix} end"),
            3 => format!(
                "block (result {ty} {ty}) block (result {ty} {ty})
                 {a} {b} {c} {test} i32.const 3 i32.and br_table 0 1 0 1 end {mix} {a} end {mix}"
            ),
            4 => format!(
                "{a} loop (param {ty}) (result {ty}) {b} {mix} local.get $fuel i32.const 1 i32.add
                 local.tee $fuel i32.const 4 i32.lt_u br_if 0 end"
            ),
            _ => format!("{a} {b} {a} {b} {ty}.ne select"),
        }
    }

    fn integer(&mut self, ty: &'static str, depth: u32) -> String {
        let is_narrow = ty == "i32";
        let sign = self.pick("s u");
        let (operands, op): (&[_], _) = match self.rng.u8(..16) {
            0 => (&[ty], format!("{ty}.{}", self.pick("clz ctz popcnt extend8_s extend16_s"))),
            1 => {
                let width = if is_narrow { self.pick("8 16") } else { self.pick("8 16 32") };
                let load = if self.rng.bool() { String::new() } else { format!("{width}_{sign}") };
                return format!("{} {ty}.load{load} offset=3", self.address(depth));
            }
            2 => {
                // Most divisors are made odd, or too many calls would trap.
                let divisor = if self.rng.bool() { self.leaf(ty) } else { self.value(ty, depth) };
                let odd = format!("{ty}.const 1 {ty}.or");
                let guard = if divisor.len() < 30 && divisor.contains("const") { "" } else { &odd };
                (&[ty], format!("{divisor} {guard} {ty}.{}_{sign}", self.pick("div rem")))
            }
            3 => {
                let from = self.pick("f32 f64");
                (&[from], format!("{ty}.trunc_sat_{from}_{sign}"))
            }
            4 => {
                let from = if is_narrow { "f32" } else { "f64" };
                (&[from], format!("call $tame_{from} {ty}.reinterpret_{from}"))
            }
            5 if self.index >= 2 => {
                let call = self.pick("call_indirect call");
                let callee = self.rng.u8(..2);
                let call = match call {
                    "call" => format!("call $f{callee}"),
                    _ => format!("i32.const {callee} call_indirect (type $pair)"),
                };
                let narrow = if is_narrow { "i32.wrap_i64" } else { "" };
                (&["i32", "i64"], format!("{call} i64.extend_i32_{sign} i64.sub {narrow}"))
            }
            6..=8 if !is_narrow => (&["i32"], format!("i64.extend_i32_{sign}")),
            6 => (&["i64"], "i32.wrap_i64".into()),
            7 | 8 => return self.comparison(depth),
            _ => {
                let op = self.pick("add sub mul and or xor shl shr_s shr_u rotl rotr");
                (&[ty, ty], format!("{ty}.{op}"))
            }
        };
        format!("{} {op}", self.values(operands, depth))
    }

    fn comparison(&mut self, depth: u32) -> String {
        let ty = self.pick("i32 i32 i64 i64 f32 f64");
        let op = match ty {
            "f32" | "f64" => self.pick("eq ne lt le gt ge"),
            _ => self.pick("eqz eqz eq ne lt_s lt_u le_s le_u gt_s gt_u ge_s ge_u"),
        };
        let operands = if op == "eqz" { &[ty][..] } else { &[ty, ty] };
        format!("{} {ty}.{op}", self.values(operands, depth))
    }

    fn float(&mut self, ty: &'static str, depth: u32) -> String {
        let (operands, op): (&[_], _) = match self.rng.u8(..8) {
            0 => (&[ty], format!("{ty}.{}", self.pick("neg abs ceil floor trunc nearest sqrt"))),
            1 | 2 => {
                let from = self.pick("i32 i64");
                (&[from], format!("{ty}.convert_{from}_{}", self.pick("s u")))
            }
            3 if ty == "f32" => (&["f64"], "f32.demote_f64".into()),
            3 => (&["f32"], "f64.promote_f32".into()),
            4 => (&[ty, ty], format!("call $tame_{ty} {ty}.copysign")),
            _ => (&[ty, ty], format!("{ty}.{}", self.pick("add sub mul div min max"))),
        };
        format!("{} {op}", self.values(operands, depth))
    }

    fn address(&mut self, depth: u32) -> String {
        let (value, mask) = (self.value("i32", depth), self.pick("7 255"));
        match self.widen {
            "" => format!("{value} i32.const {mask} i32.and"),
            // The upper half matters until the end.
            _ if self.rng.bool() => format!("{value} i32.const {mask} i32.and {}", self.widen),
            _ => format!("{} i64.const 56 i64.shr_u", self.value("i64", depth)),
        }
    }

    /// Code that leaves the stack as it is.
    fn statement(&mut self, depth: u32) -> String {
        let ty = TYPES[self.rng.usize(..TYPES.len())];
        match self.rng.u8(..8) {
            0 | 1 => format!("{} local.set ${ty}_{}", self.value(ty, depth), self.rng.u8(..2)),
            2 => format!("{} global.set ${ty}", self.value(ty, depth)),
            3 => {
                let [to, from, len] = [(); 3].map(|()| self.address(depth / 2));
                match self.rng.bool() {
                    true => format!("{to} {from} {len} memory.copy"),
                    false => format!("{to} {} {len} memory.fill", self.value("i32", depth / 2)),
                }
            }
            4 if depth > 0 => {
                let [first, second] = [(); 2].map(|()| self.statement(depth - 1));
                format!("block {first} {} br_if 0 {second} end", self.value("i32", depth - 1))
            }
            5 => {
                let results = self.values(&["i64", "i32"], depth / 2);
                let test = self.value("i32", depth / 2);
                format!("{test} i32.const 7 i32.and i32.const 5 i32.eq if {results} return end")
            }
            _ => {
                let (ty, width) = (self.pick("i32 i64"), self.pick("store store8 store16"));
                format!("{} {} {ty}.{width} offset=1", self.address(depth), self.value(ty, depth))
            }
        }
    }
}
