// Prints what an independent parser reads from a GIFT file:
//
//   npm install gift-pegjs@1.0.2 && node parse.js quiz.gift > parsed.json
const { readFileSync } = require("fs");
const { parse } = require("gift-pegjs");

// Unlike Moodle, this parser leaves its placeholders for escapes on the right side of a pair.
const restore = (s) => s.replace(/&&(\d{3});/g, (_, code) => String.fromCharCode(+code));

const answers = (q) =>
  q.choices?.map((c) => `${c.isCorrect ? "right" : "wrong"} ${c.text.text}`) ??
  q.matchPairs?.map((p) => `${p.subquestion.text} | ${restore(p.subanswer)}`) ??
  (q.type === "TF" ? [String(q.isTrue)] : null);

const questions = parse(readFileSync(process.argv[2], "utf8")).map((q) => ({
  type: q.type,
  stem: q.stem.text,
  feedback: q.globalFeedback?.text,
  answers: answers(q),
}));
console.log(JSON.stringify(questions, null, 1));
