pub struct Counters(Vec<i32>);

impl Counters {
    pub fn init(n: usize) -> Self {
        Self(vec![0; n])
    }

    pub fn add(&mut self, index: usize, amount: i32) -> i32 {
        self.0[index] += amount;
        self.0[index]
    }
}
