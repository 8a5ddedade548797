/*
 * Gives each of the library's internal symbols the prefix csvtape_, so that none can collide with
 * a name in a program that links it. List every function and variable that is not static here.
 */
#ifndef LIB_SYMBOLS_H
#define LIB_SYMBOLS_H

#define allocate csvtape_allocate
#define allocation_escape csvtape_allocation_escape
#define allocation_failed csvtape_allocation_failed
#define buffer_free csvtape_buffer_free
#define buffer_reserve csvtape_buffer_reserve
#define buffer_reset csvtape_buffer_reset
#define count_lines csvtape_count_lines
#define field_decode_irregular csvtape_field_decode_irregular
#define field_encode csvtape_field_encode
#define field_quote csvtape_field_quote
#define field_read_quoted csvtape_field_read_quoted
#define header_free csvtape_header_free
#define header_name csvtape_header_name
#define header_peek csvtape_header_peek
#define header_skip_preamble csvtape_header_skip_preamble
#define on_allocation_failure csvtape_on_allocation_failure
#define reader_adopt csvtape_reader_adopt
#define reader_ahead csvtape_reader_ahead
#define reader_free csvtape_reader_free
#define reader_look_further csvtape_reader_look_further
#define reader_next csvtape_reader_next
#define reader_skip csvtape_reader_skip
#define reader_unread csvtape_reader_unread
#define scan_closes_field csvtape_scan_closes_field
#define scan_free csvtape_scan_free
#define scan_opens_after_blanks csvtape_scan_opens_after_blanks
#define scan_path csvtape_scan_path
#define scan_path_avx2 csvtape_scan_path_avx2
#define scan_path_avx512 csvtape_scan_path_avx512
#define scan_path_neon csvtape_scan_path_neon
#define scan_path_portable csvtape_scan_path_portable
#define scan_paths csvtape_scan_paths
#define scan_records csvtape_scan_records
#define splitter_free csvtape_splitter_free

#endif
