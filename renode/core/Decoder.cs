using static Antmicro.Renode.Peripherals.RP2040.Instruction;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>
    /// Thumb encodings, from the ARMv6-M Architecture Reference Manual, chapter A5.
    /// An encoding that the manual calls UNPREDICTABLE decodes as undefined, so that it faults.
    /// </summary>
    internal static class Decoder
    {
        private static readonly Op[] DataProcessing =
        {
            Op.Ands, Op.Eors, Op.Lsls, Op.Lsrs, Op.Asrs, Op.Adcs, Op.Sbcs, Op.Rors,
            Op.Tst, Op.Rsbs, Op.Cmp, Op.Cmn, Op.Orrs, Op.Muls, Op.Bics, Op.Mvns,
        };

        private static readonly Op[] RegisterOffset =
        {
            Op.Str, Op.Strh, Op.Strb, Op.Ldrsb, Op.Ldr, Op.Ldrh, Op.Ldrb, Op.Ldrsh,
        };

        private static readonly Op[] Extend = { Op.Sxth, Op.Sxtb, Op.Uxth, Op.Uxtb };
        private static readonly Op[] Reverse = { Op.Rev, Op.Rev16, Op.Undefined, Op.Revsh };
        private static readonly Instruction[] Narrow = DecodeEveryNarrowEncoding();

        public static bool IsWide(uint first) => first >= 0xE800;

        public static ref readonly Instruction Decode(uint halfword) => ref Narrow[halfword];

        /// <summary>A5.3: BL, MSR, MRS and the barriers are the only 32-bit instructions.</summary>
        public static Instruction Decode(uint first, uint second)
        {
            int high = (int)first, low = (int)second;
            if ((high & 0xF800) == 0xF000 && (low & 0xD000) == 0xD000)
            {
                int s = high >> 10 & 1;
                int i1 = ~(low >> 13 ^ s) & 1;
                int i2 = ~(low >> 11 ^ s) & 1;
                int offset = s << 24 | i1 << 23 | i2 << 22 | (high & 0x3FF) << 12 | (low & 0x7FF) << 1;
                return new(Op.Bl, imm: SignExtend(offset, 25));
            }

            int special = low & 0xFF;
            bool exists = special is <= 3 or (>= 5 and <= 9) or 16 or 20;
            if ((high & 0xFFF0) == 0xF380 && (low & 0xFF00) == 0x8800 && exists && (high & 15) is not (Sp or Pc))
            {
                return new(Op.Msr, rn: high & 15, imm: special);
            }
            if (high == 0xF3EF && (low & 0xF000) == 0x8000 && exists && (low >> 8 & 15) is not (Sp or Pc))
            {
                return new(Op.Mrs, rd: low >> 8 & 15, imm: special);
            }
            if (high == 0xF3BF && (low & 0xFFF0) is 0x8F40 or 0x8F50 or 0x8F60)
            {
                return new(Op.Barrier);
            }
            return default;
        }

        private static Instruction[] DecodeEveryNarrowEncoding()
        {
            var table = new Instruction[0x10000];
            for (int code = 0; !IsWide((uint)code); code++)
            {
                table[code] = DecodeNarrow(code);
            }
            return table;
        }

        private static Instruction DecodeNarrow(int code)
        {
            int r0 = code & 7, r3 = code >> 3 & 7, r6 = code >> 6 & 7, r8 = code >> 8 & 7;
            int imm5 = code >> 6 & 31, imm8 = code & 0xFF;
            int rightShift = imm5 == 0 ? 32 : imm5;
            Op addOrSubtract = (code & 0x200) == 0 ? Op.Adds : Op.Subs;

            return (code >> 11) switch
            {
                0b00000 when imm5 == 0 => new(Op.Movs, r0, rm: r3),
                0b00000 => new(Op.Lsls, r0, r3, imm: imm5),
                0b00001 => new(Op.Lsrs, r0, r3, imm: rightShift),
                0b00010 => new(Op.Asrs, r0, r3, imm: rightShift),
                0b00011 when (code & 0x400) == 0 => new(addOrSubtract, r0, r3, r6),
                0b00011 => new(addOrSubtract, r0, r3, imm: r6),
                0b00100 => new(Op.Movs, r8, imm: imm8),
                0b00101 => new(Op.Cmp, rn: r8, imm: imm8),
                0b00110 => new(Op.Adds, r8, r8, imm: imm8),
                0b00111 => new(Op.Subs, r8, r8, imm: imm8),
                0b01000 when (code & 0x400) == 0 => new(DataProcessing[code >> 6 & 15], r0, r0, r3),
                0b01000 => DecodeHighRegisters(code),
                0b01001 => new(Op.Ldr, r8, AlignedPc, imm: imm8 * 4),
                0b01010 or 0b01011 => new(RegisterOffset[code >> 9 & 7], r0, r3, r6),
                0b01100 => new(Op.Str, r0, r3, imm: imm5 * 4),
                0b01101 => new(Op.Ldr, r0, r3, imm: imm5 * 4),
                0b01110 => new(Op.Strb, r0, r3, imm: imm5),
                0b01111 => new(Op.Ldrb, r0, r3, imm: imm5),
                0b10000 => new(Op.Strh, r0, r3, imm: imm5 * 2),
                0b10001 => new(Op.Ldrh, r0, r3, imm: imm5 * 2),
                0b10010 => new(Op.Str, r8, Sp, imm: imm8 * 4),
                0b10011 => new(Op.Ldr, r8, Sp, imm: imm8 * 4),
                0b10100 => new(Op.Add, r8, AlignedPc, imm: imm8 * 4),
                0b10101 => new(Op.Add, r8, Sp, imm: imm8 * 4),
                0b10110 or 0b10111 => DecodeMiscellaneous(code),
                0b11000 => Multiple(Op.Stm, r8, imm8),
                0b11001 => Multiple(Op.Ldm, r8, imm8),
                0b11010 or 0b11011 => (code >> 8 & 15) switch
                {
                    14 => default,
                    15 => new(Op.Svc, imm: imm8),
                    var condition => new(Op.BCond, condition, imm: SignExtend(imm8 << 1, 9)),
                },
                _ => new(Op.B, imm: SignExtend((code & 0x7FF) << 1, 12)),
            };
        }

        // A5.2.3
        private static Instruction DecodeHighRegisters(int code)
        {
            int rd = code >> 4 & 8 | code & 7, rm = code >> 3 & 15;
            return (code >> 8 & 3) switch
            {
                0 when rd != Pc || rm != Pc => new(Op.Add, rd, rd, rm),
                1 when (rd > 7 || rm > 7) && rd != Pc && rm != Pc => new(Op.Cmp, rn: rd, rm: rm),
                2 => new(Op.Mov, rd, rm: rm),
                3 when rd == 0 => new(Op.Bx, rm: rm),
                3 when rd == 8 && rm != Pc => new(Op.Blx, rm: rm),
                _ => default,
            };
        }

        // A5.2.5
        private static Instruction DecodeMiscellaneous(int code)
        {
            int r0 = code & 7, r3 = code >> 3 & 7, imm8 = code & 0xFF, extra = code >> 8 & 1;
            return (code >> 8 & 15) switch
            {
                0 => new(Op.Add, Sp, Sp, imm: (code & 0x7F) * ((code & 0x80) == 0 ? 4 : -4)),
                2 => new(Extend[code >> 6 & 3], r0, rm: r3),
                4 or 5 => Multiple(Op.Push, Sp, imm8 | extra << Lr),
                6 when (imm8 & 0xEF) == 0x62 => new(Op.Cps, imm: code >> 4 & 1),
                10 => new(Reverse[code >> 6 & 3], r0, rm: r3),
                12 or 13 => Multiple(Op.Pop, Sp, imm8 | extra << Pc),
                14 => new(Op.Bkpt, imm: imm8),
                // A non-zero low nibble is ARMv7-M's IT. Unallocated hints execute as NOP.
                15 when (code & 15) == 0 => new((imm8 >> 4) switch { 2 => Op.Wfe, 3 => Op.Wfi, 4 => Op.Sev, _ => Op.Nop }),
                _ => default,
            };
        }

        private static Instruction Multiple(Op op, int rn, int list) => list == 0 ? default : new(op, rn: rn, imm: list);

        private static int SignExtend(int value, int bits) => value << (32 - bits) >> (32 - bits);
    }
}
