#nullable enable
using System;
using System.Collections;
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.RegularExpressions;

namespace Fieldcraft
{
    /// <summary>What can stand for itself in JSON.</summary>
    internal interface IJson
    {
        object Value { get; }
    }

    /// <summary>Writes JSON, which .NET Standard cannot do without a package that Unity lacks.</summary>
    internal static class Json
    {
        /// <summary>Far more than any rules nest. A list that holds itself would overflow the stack.</summary>
        private const int Deepest = 100;

        /// <summary>An object. Fields that are null are left out.</summary>
        public static object Fields(params (string Name, object? Value)[] fields) => fields;

        public static string Write(object? value) => Append(new StringBuilder(), value, 0).ToString();

        private static StringBuilder Append(StringBuilder json, object? value, int depth)
        {
            if (depth > Deepest) throw new FieldcraftException($"the data is nested over {Deepest} deep");
            switch (value)
            {
                case null: return json.Append("null");
                case bool flag: return json.Append(flag ? "true" : "false");
                case string text: return AppendText(json, text);
                case Enum variant: return AppendText(json, Regex.Replace(variant.ToString(), "(?<=.)[A-Z]", "_$0").ToLowerInvariant());
                case double number when !double.IsFinite(number): throw new FieldcraftException($"{number} is not a finite number");
                case double number: return json.Append(number.ToString("G17", CultureInfo.InvariantCulture));
                case IFormattable whole: return json.Append(whole.ToString(null, CultureInfo.InvariantCulture));
                case Point point: return Append(json, (point.X, point.Y), depth);
                case Cell cell: return Append(json, (cell.X, cell.Y), depth);
                case Area area: return Append(json, (area.X, area.Y, area.Width, area.Height), depth);
                case IJson typed: return Append(json, typed.Value, depth + 1);
                case (string Name, object? Value)[] fields:
                    json.Append('{');
                    foreach (var (name, field) in Array.FindAll(fields, field => field.Value != null)) AppendField(json, name, field, depth);
                    return Close(json, '}');
                case IDictionary named:
                    json.Append('{');
                    foreach (DictionaryEntry entry in named) AppendField(json, (string)entry.Key, entry.Value, depth);
                    return Close(json, '}');
                case ITuple tuple:
                    json.Append('[');
                    for (int index = 0; index < tuple.Length; index++) Append(json, tuple[index], depth + 1).Append(',');
                    return Close(json, ']');
                default:
                    json.Append('[');
                    foreach (var item in (IEnumerable)value) Append(json, item, depth + 1).Append(',');
                    return Close(json, ']');
            }
        }

        private static void AppendField(StringBuilder json, string name, object? value, int depth)
        {
            if (value is double number && !double.IsFinite(number)) throw new FieldcraftException($"{name}: {number} is not a finite number");
            Append(AppendText(json, name).Append(':'), value, depth + 1).Append(',');
        }

        private static StringBuilder Close(StringBuilder json, char bracket)
        {
            if (json[json.Length - 1] == ',') json.Length--;
            return json.Append(bracket);
        }

        private static StringBuilder AppendText(StringBuilder json, string text) =>
            json.Append('"').Append(Regex.Replace(text, "[\"\\\\\\x00-\\x1f]", found => $"\\u{(int)found.Value[0]:x4}")).Append('"');
    }
}
