using System;
using System.Linq;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>How a write combines with a register's value: the four aliases of datasheet 2.1.2.</summary>
    internal enum WriteMode
    {
        Plain,
        Xor,
        Set,
        Clear,
    }

    /// <summary>
    /// A 32-bit register that never ignores a setting silently. Every field starts as refused, until its block declares
    /// another <see cref="Treatment"/>. Bits in no field are reserved: they ignore writes and read as zero.
    /// A declaration takes field names separated by spaces. With no names, it covers every field not yet declared.
    /// </summary>
    internal sealed class Register
    {
        private readonly string block;
        private readonly uint resetValue;
        private uint refusedBits, keptBits, commandBits, statusBits;
        private bool hasLimits;
        private Func<uint>? reader, mirrored;
        private Action<uint>? writer;

        public Register(string block, string name, string layout, uint reset)
        {
            (this.block, Name, resetValue, Value) = (block, name, reset, reset);
            Fields = Field.Parse(layout, name).ToArray();
            refusedBits = BitsOf(Treatment.Refused);
        }

        public string Name { get; }

        public Field[] Fields { get; }

        /// <summary>The feature that the whole register belongs to, if the model lacks it.</summary>
        public string? LackedFeature { get; private set; }

        public uint Value { get; set; }

        /// <summary>The value of a field. Searching by name is slow, so code that firmware polls should keep a copy.</summary>
        public uint this[string field] => Find(field).In(Value);

        public bool Has(string field) => this[field] != 0;

        public uint MaskOf(string field) => Find(field).Mask;

        public Register Obeyed(string? fields = null) => Declare(fields, Treatment.Obeyed);

        public Register Inert(string reason) => Inert(null, reason);

        public Register Inert(string? fields, string reason) => Declare(fields, Treatment.Inert, reason);

        public Register Command(string? fields = null) => Declare(fields, Treatment.Command);

        /// <summary>Read-only fields that keep their reset value.</summary>
        public Register Status(string? fields = null) => Declare(fields, Treatment.Status);

        /// <summary>Read-only fields, whose bits a function gives.</summary>
        public Register Status(string fields, Func<uint> bits) => Status(fields).OnRead(() => Value | bits());

        public Register Status(Func<uint> bits) => Status().OnRead(bits);

        /// <summary>Names the feature that these fields ask for, so that a refusal can say it. They are refused by default.</summary>
        public Register Refused(string? fields, string feature) => Declare(fields, Treatment.Refused, feature);

        /// <summary>Refuses those values of a declared field that fail a test.</summary>
        public Register Only(string field, Func<uint, bool> allows, string otherwiseLacking)
        {
            (Find(field).Allows, Find(field).Reason, hasLimits) = (allows, otherwiseLacking, true);
            return this;
        }

        /// <summary>Refuses reads as well as writes, because the model cannot say what the register holds.</summary>
        public void Lacking(string feature) => (LackedFeature, reader) = (feature, () => throw Refusal(feature));

        /// <summary>For a value that lives elsewhere, and may change there: a write through an alias starts from what this gives.</summary>
        public Register Mirrors(Func<uint> value)
        {
            mirrored = value;
            return this;
        }

        public Register OnRead(Func<uint> read)
        {
            reader = read;
            return this;
        }

        /// <summary>Runs an action after each write. It gets the new value, with each command field as written, through whichever alias.</summary>
        public Register OnWrite(Action<uint> written)
        {
            writer = written;
            return this;
        }

        public void Reset() => Value = resetValue;

        public uint Read() => reader == null ? Value : reader();

        public void Write(uint bits, WriteMode mode = WriteMode.Plain)
        {
            Value = mirrored?.Invoke() ?? Value;
            uint asked = bits & commandBits | ~commandBits & mode switch
            {
                WriteMode.Xor => Value ^ bits,
                WriteMode.Set => Value | bits,
                WriteMode.Clear => Value & ~bits,
                _ => bits,
            };
            if (((asked ^ Value) & refusedBits) != 0 || hasLimits || LackedFeature != null)
            {
                Check(asked);
            }
            Value = asked & keptBits | Value & (refusedBits | statusBits);
            writer?.Invoke(Value | asked & commandBits);
        }

        /// <summary>For a block to throw when firmware comes to depend on a setting that is not modelled.</summary>
        public SimulationStopped Refusal(string feature, string? field = null) =>
            field == null ? new($"{feature} is not modelled ({block} {Name})") : Refusal(feature, Find(field), Value);

        private SimulationStopped Refusal(string? feature, Field field, uint word) =>
            new($"{feature ?? "this setting"} is not modelled ({block} {Name}.{field.Name} = 0x{field.In(word):x})");

        private void Check(uint asked)
        {
            if (LackedFeature != null)
            {
                throw Refusal(LackedFeature);
            }
            foreach (Field field in Fields)
            {
                if (((asked ^ Value) & refusedBits & field.Mask) != 0 || field.Allows?.Invoke(field.In(asked)) == false)
                {
                    throw Refusal(field.Reason, field, asked);
                }
            }
        }

        private Register Declare(string? names, Treatment treatment, string? reason = null)
        {
            foreach (Field field in names?.Split(' ').Select(Find) ?? Fields.Where(left => (left.Treatment, left.Reason) == (Treatment.Refused, null)))
            {
                (field.Treatment, field.Reason) = (treatment, reason);
            }
            (refusedBits, commandBits, statusBits) = (BitsOf(Treatment.Refused), BitsOf(Treatment.Command), BitsOf(Treatment.Status));
            keptBits = BitsOf(Treatment.Obeyed) | BitsOf(Treatment.Inert);
            return this;
        }

        private uint BitsOf(Treatment treatment) => Fields.Aggregate(0u, (bits, field) => field.Treatment == treatment ? bits | field.Mask : bits);

        private Field Find(string name)
        {
            foreach (Field field in Fields)
            {
                if (field.Name == name)
                {
                    return field;
                }
            }
            throw new ArgumentException($"{block} {Name} has no field {name}");
        }
    }
}
