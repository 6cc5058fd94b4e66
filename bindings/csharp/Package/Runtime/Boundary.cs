#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Fieldcraft
{
    /// <summary>The library has refused what it was given. Nothing has changed.</summary>
    public sealed class FieldcraftException : Exception
    {
        public FieldcraftException(string message) : base(message) { }
    }

    /// <summary>An answer in sentences, and as JSON with the fields of the schema <c>outputs</c>.</summary>
    public sealed class Answer
    {
        internal Answer(FcBuffer json, FcBuffer text) => (Json, Text) = (Boundary.TakeText(json), Boundary.TakeText(text));

        public string Json { get; }

        public string Text { get; }

        public override string ToString() => Text;
    }

    internal sealed class MapHandle : SafeHandle
    {
        public MapHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.fc_map_free(handle);
            return true;
        }
    }

    internal sealed class PlayerHandle : SafeHandle
    {
        public PlayerHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.fc_player_free(handle);
            return true;
        }
    }

    /// <summary>Statuses, text and memory: what every call shares.</summary>
    internal static unsafe class Boundary
    {
        /// <summary>False for a well-formed "no".</summary>
        public static bool Check(FcStatus status) => status switch
        {
            FcStatus.Ok => true,
            FcStatus.BadInput => throw new FieldcraftException(LastError()),
            FcStatus.InternalError => throw new InvalidOperationException(LastError()),
            _ => false,
        };

        private static string LastError() => Marshal.PtrToStringUTF8((IntPtr)Native.fc_last_error()) ?? "";

        /// <summary>As C takes text. A NUL would cut it short.</summary>
        public static byte[]? Utf8(string? text) =>
            text == null ? null
            : text.Contains('\0') ? throw new FieldcraftException("text cannot hold a NUL")
            : Encoding.UTF8.GetBytes(text + "\0");

        public static uint Whole(int value, string name) =>
            value >= 0 ? (uint)value : throw new FieldcraftException($"{name} is {value}, but cannot be under 0");

        public static UIntPtr Count(int length) => (UIntPtr)length;

        public static byte Flag(bool value) => value ? (byte)1 : (byte)0;

        public static void CheckSize(string name, int length, int width, int height)
        {
            if (width < 0 || height < 0 || (long)width * height != length)
                throw new FieldcraftException($"{name} has {length} values for {width} by {height} cells");
        }

        public static byte[] TakeBytes(FcBuffer buffer)
        {
            var bytes = new ReadOnlySpan<byte>(buffer.data, (int)buffer.length).ToArray();
            Native.fc_buffer_free(&buffer);
            return bytes;
        }

        public static string TakeText(FcBuffer buffer) => Encoding.UTF8.GetString(TakeBytes(buffer));

        /// <summary>Room for <paramref name="count"/> items in an array that is kept from tick to tick.</summary>
        public static Span<T> Room<T>(ref T[] kept, int count)
        {
            if (kept.Length < count) kept = new T[2 * count];
            return kept.AsSpan(0, count);
        }
    }
}
