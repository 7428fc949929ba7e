use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, BufWriter, Write};

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = input.split_ascii_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    let (nodes, edges) = (next(), next());
    let mut graph = vec![Vec::new(); nodes + 1];
    for _ in 0..edges {
        let (from, to, cost) = (next(), next(), next());
        graph[from].push((to, cost));
    }
    let mut distances = vec![usize::MAX; nodes + 1];
    let mut queue = BinaryHeap::from([Reverse((0, 1))]);
    while let Some(Reverse((distance, node))) = queue.pop() {
        if distance < distances[node] {
            distances[node] = distance;
            queue.extend(graph[node].iter().map(|&(to, cost)| Reverse((distance + cost, to))));
        }
    }
    let mut output = BufWriter::new(io::stdout().lock());
    for distance in &distances[1..] {
        writeln!(output, "{distance}").unwrap();
    }
}
