//! Sums numbers with `judge-core`.

fn main() {
    judge_core::run(|input, output| {
        let mut sum = 0;
        for _ in 0..input.count("N")? {
            sum += input.int::<i64>("a number")?;
        }
        output.line(sum);
        Ok(())
    })
}
