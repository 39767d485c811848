name: terraform
title: Terraform
extensions: {.tf: terraform}
comments: {line: ["#", "//"], block: ["/*", "*/"]}
root_markers: [.terraform.lock.hcl]
build_output:
  - {files: [.terraform.lock.hcl], folders: [.terraform]}
servers:
  - name: terraform
    title: terraform-ls
    command: [terraform-ls, serve]
    find: {install: "install terraform-ls"}
    runs_project: providers
