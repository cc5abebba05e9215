// Running scripts, and what they report.
using System;
using System.Collections.Generic;
using RpgRun.Interop;
using RpgRun.Native;
using static RpgRun.Interop.Numbers;
using static RpgRun.Native.Api;

namespace RpgRun
{
    public sealed unsafe partial class World
    {
        /// <summary>Whether the main script is waiting in <c>rpg.tick</c>.</summary>
        public bool WantsTick
        {
            get
            {
                using var call = new Call(this);
                return rpg_runtime_wants_tick(RawRuntime);
            }
        }

        /// <summary>Whether a script has called <c>rpg.stop</c>.</summary>
        public bool IsStopped
        {
            get
            {
                using var call = new Call(this);
                return rpg_is_stopped(RawWorld);
            }
        }

        /// <summary>What <c>rpg.stop</c> was given, or null.</summary>
        public string? Outcome
        {
            get
            {
                using var call = new Call(this);
                return call.Sentence(rpg_outcome(RawWorld));
            }
        }

        /// <summary>
        /// Runs a main script until it returns or wants a tick, and lets <c>require</c> search its folder.
        /// </summary>
        /// <exception cref="RpgException">It cannot be read, does not compile or raises an error.</exception>
        public void RunFile(string path)
        {
            using var call = new Call(this);
            call.Check(rpg_runtime_run_file(RawRuntime, call.Text(path)));
        }

        /// <summary>Runs a main script from memory. <paramref name="name"/> stands for its file in messages.</summary>
        /// <exception cref="RpgException">It does not compile, or raises an error.</exception>
        public void RunText(string source, string name = "main.lua")
        {
            using var call = new Call(this);
            call.Check(rpg_runtime_start_text(RawRuntime, call.Text(name), call.Bytes(source)));
        }

        /// <summary>Lets <c>require</c> search a folder, after those that were added before.</summary>
        public void AddFolder(string folder)
        {
            using var call = new Call(this);
            call.Check(rpg_runtime_add_folder(RawRuntime, call.Text(folder)));
        }

        /// <summary>Sets the global <c>arg</c>: the script's name at 0, and its arguments from 1.</summary>
        public void SetArguments(params string[] arguments)
        {
            using var call = new Call(this);
            call.Check(rpg_runtime_set_arguments(RawRuntime, call.Texts(arguments)));
        }

        /// <summary>Swaps in a module that has changed, by the name that <c>require</c> was given.</summary>
        /// <exception cref="RpgException">It failed, and the old definitions stay.</exception>
        public void Reload(string module)
        {
            using var call = new Call(this);
            call.Check(rpg_runtime_reload(RawRuntime, call.Text(module)));
        }

        /// <summary>The sum of what <c>rpg.metric</c> was given under this name.</summary>
        public double Metric(string name)
        {
            using var call = new Call(this);
            rpg_name wanted = call.Name(name);
            rpg_number_list metrics = rpg_metrics(RawWorld);
            for (nuint i = 0; i < metrics.count; i++)
            {
                if (Call.Same(metrics.items[i].name, wanted))
                {
                    return ToDouble(metrics.items[i].value);
                }
            }
            return 0;
        }

        /// <summary>The faults of rules and hooks, oldest first. Play has gone on after each.</summary>
        public ArraySegment<Report> ListReports(Report[]? buffer = null)
        {
            using var call = new Call(this);
            rpg_report_list list = rpg_reports(RawWorld);
            ArraySegment<Report> reports = Call.Segment(buffer, list.count);
            for (int i = 0; i < reports.Count; i++)
            {
                rpg_report report = list.items[i];
                reports[i] = new Report((ErrorCode)report.code, call.Sentence(report.message) ?? "", report.count);
            }
            return reports;
        }

        /// <summary>Forgets the reports, so that a fault that comes again is logged again.</summary>
        public void ClearReports()
        {
            using var call = new Call(this);
            rpg_clear_reports(RawWorld);
        }
    }
}
