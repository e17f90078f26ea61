import assert from "node:assert/strict";
import fc from "fast-check";
import { encodeRecord, parseJournal } from "../../../src/overseer/store/journal-file";
import { seal } from "../../../src/overseer/store/sealed-lines";
import { toStored } from "../../../src/overseer/store/values";
import { runs, wildText } from "../../support/fuzz";

const value = fc.oneof(
  wildText,
  fc.double({ noNaN: true, noDefaultInfinity: true }),
  fc.uint8Array(),
  fc.constant(null),
);
const change = fc.tuple(wildText, fc.array(value.map(toStored), { maxLength: 3 }));
const record = fc.record(
  {
    format: fc.nat(9),
    first: fc.nat(),
    transactions: fc.array(fc.array(change, { maxLength: 2 }), { minLength: 1, maxLength: 2 }),
  },
  { noNullPrototype: true },
);
const records = fc.array(record, { minLength: 1, maxLength: 4 });

const recordsIn = (bytes: Buffer) => parseJournal(bytes).lines.map((line) => line.record);

describe("a fuzzed journal", () => {
  it("cut anywhere gives back exactly the records that were written whole", () => {
    const property = fc.property(records, fc.nat(), (written, at) => {
      const lines = written.map(encodeRecord);
      const bytes = Buffer.concat(lines);
      assert.deepEqual(recordsIn(bytes), written);
      let left = at % bytes.length;
      const cut = bytes.subarray(0, left);
      const whole = written.filter((_record, index) => {
        left -= lines[index].length;
        return left >= 0;
      });
      assert.deepEqual(recordsIn(cut), whole);
    });
    fc.assert(property, runs(100));
  });

  it("with a changed byte reports damage, or else still holds every record", () => {
    const property = fc.property(records, fc.nat(), fc.integer({ min: 1, max: 255 }), (written, at, mask) => {
      const bytes = Buffer.concat(written.map(encodeRecord));
      const ends = [...bytes.keys()].filter((index) => bytes[index] === 10);
      // Line ends are few, and the hardest.
      bytes[at % 3 === 0 ? ends[at % ends.length] : at % bytes.length] ^= mask;
      const read = recordsIn(bytes);
      if (!read.includes(undefined)) assert.deepEqual(read, written);
      const known = written.map((each) => JSON.stringify(each));
      for (const each of read) assert.ok(!each || known.includes(JSON.stringify(each)));
    });
    fc.assert(property, runs(200));
  });

  it("finds no record in noise, or in sealed lines of another shape", () => {
    const sealed = fc.object().map((each) => Buffer.from(`${seal(each)}\n`));
    const noise = fc.array(fc.oneof(sealed, fc.uint8Array(), fc.constant(Buffer.from("\n"))));
    const property = fc.property(noise, (parts) => !recordsIn(Buffer.concat(parts)).some(Boolean));
    fc.assert(property, runs(100));
  });
});
