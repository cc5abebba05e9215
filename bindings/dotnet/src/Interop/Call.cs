// One call into the engine: its arguments' memory, and its status as an exception or a result.
using System;
using System.Collections.Generic;
using RpgRun.Native;

namespace RpgRun.Interop
{
    /// <summary>
    /// Every use of a world's pointers stands inside one. Until it is disposed, neither the finalizer nor a callback
    /// that calls <see cref="World.Dispose"/> frees the world. Calls nest, since a host function may read the world.
    /// </summary>
    internal readonly unsafe ref struct Call
    {
        private readonly World owner;
        private readonly (int, int) mark;

        public Call(World? owner)
        {
            this.owner = owner ?? throw new InvalidOperationException("A default handle belongs to no world.");
            owner.Enter();
            mark = owner.Arguments.Mark;
        }

        public World Owner => owner;

        public rpg_runtime* Runtime => owner.RawRuntime;

        public rpg_world* World => owner.RawWorld;

        public void Dispose()
        {
            owner.Arguments.Rewind(mark);
            owner.Leave();
        }

        // ---- Statuses ----

        /// <summary>Throws for an error, and for what a callback threw.</summary>
        public Result Check(rpg_status status)
        {
            owner.ThrowIfFailed(status);
            return new Result((Refusal)status);
        }

        // ---- Arguments ----

        public T* Allocate<T>(int count) where T : unmanaged => owner.Arguments.Allocate<T>(count);

        public byte* Text(string? text) => owner.Arguments.Text(text);

        public rpg_bytes Bytes(string text) =>
            owner.Arguments.Bytes(text ?? throw new ArgumentNullException(nameof(text)));

        public rpg_text_list Texts(ReadOnlySpan<string> texts)
        {
            byte** items = (byte**)Allocate<IntPtr>(texts.Length);
            for (int i = 0; i < texts.Length; i++)
            {
                items[i] = Text(texts.Items()[i]);
            }
            return new rpg_text_list { items = items, count = (nuint)texts.Length };
        }

        public rpg_name Name(string name)
        {
            if (!owner.Names.TryGetValue(name ?? throw new ArgumentNullException(nameof(name)), out rpg_name interned))
            {
                rpg_bytes text = Bytes(name);
                Check(Api.rpg_intern_text(World, text.data, text.size, &interned));
                NoteKept(name);
                owner.Names.Add(name, interned);
            }
            return interned;
        }

        /// <summary>
        /// For each name that the world is asked to keep. A game that makes names up, such as a tag for each player, would
        /// fill the memory, so past a few thousand all are let go.
        /// </summary>
        private void NoteKept(string name)
        {
            const int MostKeptNames = 4096;
            if (owner.KeptNames.Count == MostKeptNames && !owner.KeptNames.Contains(name))
            {
                foreach (string kept in owner.KeptNames)
                {
                    Api.rpg_unintern(World, Text(kept));
                }
                owner.Names.Clear();
                owner.KeptNames.Clear();
            }
            owner.KeptNames.Add(name);
        }

        public static bool Same(rpg_name a, rpg_name b) => a.index == b.index && a.generation == b.generation;

        public rpg_name OptionalName(string? name) => name == null ? default : Name(name);

        public rpg_name_list Names(ReadOnlySpan<string> names)
        {
            rpg_name* items = Allocate<rpg_name>(names.Length);
            for (int i = 0; i < names.Length; i++)
            {
                items[i] = Name(names.Items()[i]);
            }
            return new rpg_name_list { items = items, count = (nuint)names.Length };
        }

        public rpg_number_list NamedNumbers(ReadOnlySpan<(string Name, double Value)> numbers)
        {
            rpg_named_number* items = Allocate<rpg_named_number>(numbers.Length);
            for (int i = 0; i < numbers.Length; i++)
            {
                (string name, double value) = numbers.Items()[i];
                items[i] = new rpg_named_number { name = Name(name), value = Numbers.ToFixed(value) };
            }
            return new rpg_number_list { items = items, count = (nuint)numbers.Length };
        }

        public rpg_number_list NamedNumbers(Dictionary<string, double> numbers)
        {
            rpg_named_number* items = Allocate<rpg_named_number>(numbers.Count);
            nuint count = 0;
            foreach (KeyValuePair<string, double> each in numbers)
            {
                items[count++] = new rpg_named_number { name = Name(each.Key), value = Numbers.ToFixed(each.Value) };
            }
            return new rpg_number_list { items = items, count = count };
        }

        public rpg_entity_id Id(Entity? entity)
        {
            Entity given = entity.GetValueOrDefault();
            if (given.Owner != null && given.Owner != owner)
            {
                throw new ArgumentException("The entity belongs to another world.");
            }
            return given.Id;
        }

        public rpg_entity_list Ids(ReadOnlySpan<Entity> entities)
        {
            rpg_entity_id* items = Allocate<rpg_entity_id>(entities.Length);
            for (int i = 0; i < entities.Length; i++)
            {
                items[i] = Id(entities.Items()[i]);
            }
            return new rpg_entity_list { items = items, count = (nuint)entities.Length };
        }

        // ---- What comes back ----

        /// <summary>For the words that scripts define, of which there are few.</summary>
        public string? Word(byte* text) => owner.Words.Get(text);

        public string? Word(rpg_name name)
        {
            string? word = Word(Api.rpg_name_text(World, name));
            if (word != null)
            {
                NoteKept(word);
            }
            return word;
        }

        /// <summary>
        /// For texts that play makes up. They have a pool of their own, so as not to evict the words.
        /// </summary>
        public string? Sentence(byte* text) => owner.Sentences.Get(text);

        public Entity? Entity(rpg_entity_id id) => id.generation == 0 ? null : new Entity(owner, id);

        public ArraySegment<Entity> Entities(rpg_entity_list list, Entity[]? buffer)
        {
            ArraySegment<Entity> entities = Segment(buffer, list.count);
            for (int i = 0; i < entities.Count; i++)
            {
                entities[i] = new Entity(owner, list.items[i]);
            }
            return entities;
        }

        public ArraySegment<string> Words(rpg_name_list list, string[]? buffer)
        {
            ArraySegment<string> words = Segment(buffer, list.count);
            for (int i = 0; i < words.Count; i++)
            {
                words[i] = Word(list.items[i])!;
            }
            return words;
        }

        /// <summary>The start of the caller's buffer, or a new array if that is too short.</summary>
        public static ArraySegment<T> Segment<T>(T[]? buffer, nuint count)
        {
            int length = checked((int)count);
            buffer ??= Array.Empty<T>();
            return new ArraySegment<T>(buffer.Length >= length ? buffer : new T[length], 0, length);
        }
    }
}
