using System;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.RP2040
{
    /// <summary>Writes IL in terms of the core's state. The arguments are those of <see cref="RegionMethod"/>.</summary>
    internal sealed class Emitter
    {
        public static readonly OpCode Helpers = OpCodes.Ldarg_0;
        public static readonly OpCode State = OpCodes.Ldarg_1;
        public static readonly OpCode Sram = OpCodes.Ldarg_2;
        public static readonly OpCode Resident = OpCodes.Ldarg_3;

        private const byte SramCodeArgument = 4;
        private const byte BlockArgument = 5;

        private readonly ILGenerator il;

        public Emitter(ILGenerator il) => this.il = il;

        public static int Field(string name) => (int)Marshal.OffsetOf<CoreState>(name);

        public static int Register(int number) => 4 * number;

        public Label NewLabel() => il.DefineLabel();

        public void Mark(Label label) => il.MarkLabel(label);

        public LocalBuilder NewLocal<T>() => il.DeclareLocal(typeof(T));

        public Emitter Op(OpCode op) => Then(() => il.Emit(op));

        public Emitter Op(OpCode op, uint operand) => Constant(operand).Op(op);

        public Emitter Ops(OpCode[] operations) => Then(() => Array.ForEach(operations, il.Emit));

        public Emitter Constant(uint value) => Then(() => il.Emit(OpCodes.Ldc_I4, (int)value));

        public Emitter Get(LocalBuilder local) => Then(() => il.Emit(OpCodes.Ldloc, local));

        public Emitter Put(LocalBuilder local) => Then(() => il.Emit(OpCodes.Stloc, local));

        public Emitter SramCode() => Then(() => il.Emit(OpCodes.Ldarg_S, SramCodeArgument));

        public Emitter Branch(OpCode op, Label target) => Then(() => il.Emit(op, target));

        public Emitter Call(MethodInfo method) => Then(() => il.Emit(OpCodes.Call, method));

        /// <summary>Calls a method of <see cref="RegionHelpers"/>.</summary>
        public Emitter CallHelper(string name) => Call(typeof(RegionHelpers).GetMethod(name) ?? throw new MissingMethodException(name));

        public void SwitchOnBlock(Label[] blocks)
        {
            il.Emit(OpCodes.Ldarg_S, BlockArgument);
            il.Emit(OpCodes.Switch, blocks);
        }

        public Emitter Long(long value) => Then(() => il.Emit(OpCodes.Ldc_I8, value));

        public Emitter Pointer(long address) => Long(address).Op(OpCodes.Conv_I);

        /// <summary>Adds a constant to the pointer on the stack.</summary>
        public Emitter Offset(long bytes) => Pointer(bytes).Op(OpCodes.Add);

        /// <summary>Adds an unsigned local to the pointer on the stack.</summary>
        public Emitter Index(LocalBuilder local) => Get(local).Op(OpCodes.Conv_U).Op(OpCodes.Add);

        public Emitter Load(int field) => Op(State).Offset(field).Op(OpCodes.Ldind_U4);

        public Emitter LoadCounter(int field) => Op(State).Offset(field).Op(OpCodes.Ldind_I8);

        public void Store(int field, Func<Emitter, Emitter> value) => value(Op(State).Offset(field)).Op(OpCodes.Stind_I4);

        public void Count(int field, uint amount)
        {
            if (amount != 0)
            {
                Op(State).Offset(field).LoadCounter(field).Constant(amount).Op(OpCodes.Conv_U8).Op(OpCodes.Add).Op(OpCodes.Stind_I8);
            }
        }

        private Emitter Then(Action emit)
        {
            emit();
            return this;
        }
    }
}
