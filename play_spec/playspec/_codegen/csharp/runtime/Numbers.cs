namespace Playspec.Runtime
{
    using global::System;
    using global::System.Globalization;
    using global::System.Runtime.CompilerServices;

    // The language's arithmetic. `at` is the place in the spec at which an operation faults.
    internal abstract partial class Machine
    {
        private const long MaxExponent = 10_000;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected long Fit(long number, string at)
        {
            if (unchecked((ulong)(number + MaxInt)) > 2 * MaxInt) throw Fault("overflow", at);
            return number;
        }

        private static bool FitsLong(long a, long b) => Math.Abs((double)a * b) < 4e18;

        protected long Mul(long a, long b, string at) => FitsLong(a, b) ? Fit(a * b, at) : throw Fault("overflow", at);

        protected long Div(long a, long b, string at)
        {
            if (b == 0) throw Fault("division_by_zero", at);
            long quotient = a / b;
            return (a ^ b) < 0 && quotient * b != a ? quotient - 1 : quotient;
        }

        protected long Mod(long a, long b, string at) => a - Div(a, b, at) * b;

        protected long CeilDiv(long a, long b, string at) => -Div(-a, b, at);

        protected long RoundDiv(long a, long b, string at) => Div(2 * a + b, 2 * b, at);

        protected static long Abs(long number) => Math.Abs(number);

        protected static long Sign(long number) => Math.Sign(number);

        protected static long Min(long a, long b) => a < b ? a : b;

        protected static long Max(long a, long b) => a > b ? a : b;

        protected static long Min(params long[] numbers) => global::System.Linq.Enumerable.Min(numbers);

        protected static long Max(params long[] numbers) => global::System.Linq.Enumerable.Max(numbers);

        protected static long Clamp(long number, long low, long high) => Max(low, Min(number, high));

        protected long Isqrt(long number, string at)
        {
            if (number < 0) throw Fault("domain", at);
            long root = (long)Math.Sqrt(number);
            return root * root > number ? root - 1 : root;
        }

        protected long Pow(long number, long exponent, string at)
        {
            if (exponent < 0 || exponent > MaxExponent) throw Fault("domain", at);
            if (Abs(number) <= 1 && exponent > 2) exponent = 2 - exponent % 2;
            long result = 1;
            while (exponent-- > 0) result = Mul(result, number, at);
            return result;
        }

        protected long Scale(long number, long numerator, long denominator, string at) =>
            FitsLong(number, numerator) ? Fit(Div(number * numerator, denominator, at), at)
            : Compounded(number, numerator, denominator, 1, at);

        protected long Compounded(long number, long numerator, long denominator, long times, string at)
        {
            if (denominator == 0) throw Fault("division_by_zero", at);
            if (times < 0 || times > MaxExponent) throw Fault("domain", at);
            if (number == 0 || times == 0) return number;
            if (numerator == 0) return 0;
            bool negative = (number < 0) != (times % 2 == 1 && (numerator < 0) != (denominator < 0));
            // A result that is plainly huge or tiny needs none of the half-million-bit powers.
            double bits = Math.Log(Abs(number), 2) + times * Math.Log(Math.Abs((double)numerator / denominator), 2);
            if (bits > 55) throw Fault("overflow", at);
            if (bits < -2) return negative ? -1 : 0;
            uint[] dividend = Big.Times(Big.Of(Abs(number)), Big.Power(Abs(numerator), times));
            uint[] divisor = Big.Power(Abs(denominator), times);
            long quotient = 0;
            for (long bit = 1L << ((int)bits + 2); bit > 0; bit >>= 1)
                if (Big.Compare(Big.Times(Big.Of(quotient + bit), divisor), dividend) <= 0) quotient += bit;
            if (!negative) return Fit(quotient, at);
            return Fit(Big.Compare(Big.Times(Big.Of(quotient), divisor), dividend) == 0 ? -quotient : -quotient - 1, at);
        }

        protected double Finite(double number, string at) =>
            double.IsNaN(number) || double.IsInfinity(number) ? throw Fault("domain", at) : number;

        protected static double RealAbs(double number) => Math.Abs(number);

        protected static double RealMin(params double[] numbers) => global::System.Linq.Enumerable.Min(numbers);

        protected static double RealMax(params double[] numbers) => global::System.Linq.Enumerable.Max(numbers);

        protected static double RealClamp(double number, double low, double high) => Math.Max(low, Math.Min(number, high));

        protected static double RealSin(double number) => Math.Sin(number);

        protected static double RealCos(double number) => Math.Cos(number);

        protected double RealDiv(double a, double b, string at) => Finite(a / b, at);

        protected double RealSqrt(double number, string at) => Finite(Math.Sqrt(number), at);

        protected double RealExp(double number, string at) => Finite(Math.Exp(number), at);

        protected double RealLog(double number, string at) => Finite(Math.Log(number), at);

        protected double RealPow(double number, double exponent, string at) => Finite(Math.Pow(number, exponent), at);

        /// <summary>A perceived value in text: to two decimals, and written as JavaScript would.</summary>
        protected static string ShownReal(double number)
        {
            double rounded = Math.Floor(number * 100 + 0.5) / 100, size = Math.Abs(rounded);
            if (double.IsNaN(size) || double.IsInfinity(size)) return "?";
            if (size == 0) return "0";
            // Runtimes differ in what "R" gives, so take the fewest digits that read back.
            string shortest = "";
            for (int decimals = 14; decimals <= 16; decimals++)
            {
                shortest = size.ToString("E" + Text(decimals), CultureInfo.InvariantCulture);
                if (double.Parse(shortest, CultureInfo.InvariantCulture) == size) break;
            }
            string[] parts = shortest.Split('E');
            string digits = parts[0].Replace(".", "").TrimEnd('0'), sign = rounded < 0 ? "-" : "";
            int point = int.Parse(parts[1], CultureInfo.InvariantCulture) + 1;
            if (point > 21) return sign + digits.Insert(1, ".").TrimEnd('.') + "e+" + Text(point - 1);
            if (point <= 0) return sign + "0." + new string('0', -point) + digits;
            return sign + digits.PadRight(point, '0').Insert(point, ".").TrimEnd('.');
        }
    }

    /// <summary>Whole numbers of any size, lowest 32 bits first. Not every engine ships System.Numerics.</summary>
    internal static class Big
    {
        public static uint[] Of(long number) => number > uint.MaxValue
            ? new[] { (uint)(number & uint.MaxValue), (uint)(number >> 32) } : new[] { (uint)number };

        public static uint[] Times(uint[] a, uint[] b)
        {
            var product = new uint[a.Length + b.Length];
            for (int i = 0; i < a.Length; i++)
            {
                ulong carry = 0;
                for (int j = 0; j < b.Length; j++, carry >>= 32)
                {
                    carry += (ulong)a[i] * b[j] + product[i + j];
                    product[i + j] = (uint)(carry & uint.MaxValue);
                }
                product[i + b.Length] = (uint)carry;
            }
            int length = product.Length;
            while (length > 1 && product[length - 1] == 0) length--;
            Array.Resize(ref product, length);
            return product;
        }

        public static uint[] Power(long number, long exponent)
        {
            if (exponent == 1) return Of(number);
            uint[] half = Power(number, exponent / 2), square = Times(half, half);
            return exponent % 2 == 0 ? square : Times(Of(number), square);
        }

        public static int Compare(uint[] a, uint[] b)
        {
            if (a.Length != b.Length) return a.Length.CompareTo(b.Length);
            int i = a.Length - 1;
            while (i > 0 && a[i] == b[i]) i--;
            return a[i].CompareTo(b[i]);
        }
    }
}
